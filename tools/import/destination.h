// The store that an import writes to, all or nothing.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "stemdb/store.h"
#include "tools/import/options.h"

namespace stemdb::tools {

/// A store that is not there is made by the first write, and removed again unless it is committed.
/// In a dry run, nothing is made or written.
class Destination {
 public:
  explicit Destination(const ImportOptions& options);
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination();

  /// As it was before the import. Empty for a store that is new or blank.
  [[nodiscard]] std::optional<Schema> schema() const;
  [[nodiscard]] std::map<std::string, std::string> properties() const;

  /// First adds the channels of `schema` that the store lacks.
  void append(const Schema& schema, const Batch& batch);
  /// Returns how many nodes each field has gained. A dry run only checks `schema` against the
  /// store.
  std::map<std::string, std::uint64_t> commit(const Schema& schema,
                                              const std::map<std::string, std::string>& properties);

 private:
  Writer& writer();
  void check_agreement(Schema schema) const;

  const ImportOptions& options_;
  std::optional<Store> store_;
  std::optional<Writer> writer_;
  bool provisional_ = false;
};

}  // namespace stemdb::tools
