// Imports files into a store, all or nothing, in bounded memory.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "stemdb/schema.h"
#include "tools/import/options.h"

namespace stemdb::tools {

struct Imported {
  std::uint64_t events = 0;
  std::uint64_t skipped = 0;
  std::optional<Schema> stated{};  ///< What the store and --schema said, if there was either.
  Schema schema{};                 ///< With the channels that were inferred, which come last.
  std::map<std::string, std::uint64_t> new_nodes{};  ///< By field. Empty in a dry run.
};

/// Reports progress and skipped rows on standard error.
Imported import_files(const ImportOptions& options);

}  // namespace stemdb::tools
