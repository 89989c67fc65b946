// One commit of a store, as Reader sees it.
#pragma once

#include <filesystem>
#include <memory>

#include "engine/read/scope.h"
#include "query/source/source.h"
#include "stemdb/event.h"
#include "storage/records/record_reader.h"
#include "storage/records/suspect_file.h"
#include "storage/table/table_reader.h"

namespace stemdb::engine {

/// A validated schema, with what follows from it.
struct Definition {
  explicit Definition(storage::Catalog stored);

  storage::Catalog catalog;
  query::ZoneRules zone;
};

/// Immutable, and safe to share between threads.
class View {
 public:
  struct Commit {
    std::shared_ptr<const storage::SealedRecords> records;
    std::shared_ptr<const storage::Root> root;
    std::shared_ptr<const Definition> definition;
  };

  /// Without a scope it sees the whole table.
  View(std::shared_ptr<const Commit> commit, const query::Settings& settings,
       storage::TableId table = storage::TableId::events,
       std::shared_ptr<const Confinement> scope = {});

  /// The same commit, with another table to answer questions.
  [[nodiscard]] std::shared_ptr<const View> of(storage::TableId table) const {
    return std::make_shared<View>(commit_, source_.settings, table, scope_);
  }
  /// The same commit's events, in another scope.
  [[nodiscard]] std::shared_ptr<const View> within(std::shared_ptr<const Confinement> scope) const {
    return std::make_shared<View>(commit_, source_.settings, storage::TableId::events,
                                  std::move(scope));
  }

  [[nodiscard]] const Confinement& scope() const { return *scope_; }
  [[nodiscard]] const query::Source& source() const { return source_; }
  [[nodiscard]] const storage::Catalog& catalog() const { return source_.catalog; }
  [[nodiscard]] const Schema& schema() const { return source_.catalog.schema; }
  [[nodiscard]] const storage::SealedRecords& records() const { return *commit_->records; }
  /// Empty if the scope has no such event.
  [[nodiscard]] std::optional<storage::RowAddress> find(EventId id) const;
  /// Throws not_found.
  [[nodiscard]] storage::RowAddress address_of(EventId id) const;

 private:
  std::shared_ptr<const Commit> commit_;
  std::shared_ptr<const Confinement> scope_;
  query::Source source_;
};

/// For a commit that no Store stands behind. Throws damaged if the root or the schema is.
std::shared_ptr<const View> view_of(std::shared_ptr<const storage::SealedRecords> records);

/// Throws damaged if the file's headers or pages are.
std::shared_ptr<const storage::SuspectFile> open_sound(const std::filesystem::path& path);

}  // namespace stemdb::engine
