// The store that an import writes to: all or nothing, or through a recorder if it follows a pipe.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "io/load/live_feed.h"
#include "stemdb/io.h"

namespace stemdb::io {

/// An open store, or else where to open or create one.
struct Target {
  std::optional<Store> store{};
  std::filesystem::path path{};
  Options opening{};
};

/// A store that is not there is made by the first write, and removed again unless it is committed.
/// In a dry run, nothing is made or written.
class Destination {
 public:
  Destination(const Target& target, const ImportOptions& options);
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination();

  /// As it was before the import, but for turn_to_text(). Empty for a store that is new or blank.
  [[nodiscard]] std::optional<Schema> schema() const;
  [[nodiscard]] std::map<std::string, std::string> properties() const;
  /// Of a symbol channel, as it was before the import. Empty if they are too many to list.
  [[nodiscard]] std::vector<std::string> labels(const std::string& channel) const;

  /// Before anything else, makes a stored symbol a text channel, unless its labels keep coming back
  /// or something has learned from them. Returns whether it did.
  bool turn_to_text(const std::string& channel);
  /// First adds the channels of `schema` that the store lacks. If it follows a pipe, an empty batch
  /// still brings news of a failed commit.
  void append(const Schema& schema, const Batch& batch);
  /// Does all that the store may refuse. A dry run only checks `schema` against the store.
  void prepare(const Schema& schema, const std::map<std::string, std::string>& properties);
  /// If it follows a pipe, commits the rows so far. Otherwise they wait for commit().
  void keep_followed();
  /// Returns how many nodes each field has gained.
  std::map<std::string, std::uint64_t> commit();

 private:
  Writer& writer();
  void create();
  void check_agreement(Schema schema);

  const Target& target_;
  const ImportOptions& options_;
  std::optional<Store> store_;
  std::optional<Writer> writer_;
  std::optional<LiveFeed> feed_;
  std::set<std::string> turned_;
  bool provisional_ = false;
};

}  // namespace stemdb::io
