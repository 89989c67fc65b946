// What the copies of one Store share.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>

#include "engine/read/view.h"
#include "stemdb/store.h"
#include "storage/lmdb/partial_file.h"

namespace stemdb::engine {

/// Safe to share between threads.
class Database {
 public:
  Database(const std::filesystem::path& path, const Options& options);
  /// A new store in memory.
  Database(const Schema& schema, const Options& options);
  /// The same store, confined further. Throws invalid_argument or not_found.
  Database(const Database& outer, const Scope& added);

  /// For a new store. Throws invalid_argument if the schema is not valid, as expect_valid() does.
  static storage::Catalog catalog_for(const Schema& schema);
  /// False if something is already there.
  static bool create(const std::filesystem::path& path, const Schema& schema,
                     const Options& options);
  /// Makes the file a store that holds nothing but its schema.
  static void initialise(const storage::PartialFile& file, const storage::Catalog& catalog);

  /// Of the latest commit.
  [[nodiscard]] std::shared_ptr<const View> view() const {
    return view_of(medium_->latest(storage::Verify::once));
  }
  [[nodiscard]] std::shared_ptr<const View> view_of(
      std::shared_ptr<const storage::SealedRecords> records) const;
  [[nodiscard]] std::shared_ptr<const Definition> definition(const storage::RecordSource& records,
                                                             storage::Ref catalog) const;

  [[nodiscard]] storage::Medium& medium() const { return *medium_; }
  /// These throw read_only if this handle may not write.
  void expect_writable() const;
  [[nodiscard]] const std::shared_ptr<storage::Medium>& medium_to_write() const;
  [[nodiscard]] const storage::Patience& patience() const { return patience_; }
  [[nodiscard]] const query::Settings& settings() const { return settings_; }
  [[nodiscard]] const Confinement& scope() const { return *scope_; }
  [[nodiscard]] std::shared_ptr<const View> confine(const View& whole) const {
    return whole.within(scope_);
  }

 private:
  [[nodiscard]] std::shared_ptr<const storage::Root> root(storage::ByteView stored) const;

  query::Settings settings_;
  bool read_only_;
  storage::Patience patience_;
  std::shared_ptr<storage::Medium> medium_;
  std::shared_ptr<const Confinement> scope_ = std::make_shared<Confinement>();

  mutable std::mutex mutex_;  // Guards the root and the definition last read.
  mutable storage::Bytes stored_root_;
  mutable std::shared_ptr<const storage::Root> root_;
  mutable storage::Ref catalog_;
  mutable std::shared_ptr<const Definition> definition_;
};

}  // namespace stemdb::engine
