// stemdb compact: returns free space, and with it the bytes of what was deleted.
#include <fmt/core.h>

#include "io/text/text.h"
#include "stemdb/upkeep.h"
#include "tools/cli/query_options.h"
#include "tools/output/console.h"

namespace stemdb::tools {
namespace {

void run_compact(const Arguments& arguments) {
  const std::string store = arguments.text("STORE");
  const Compaction sizes = compact(store);
  notice(fmt::format("compacted {} from {} to {}", store, io::counted(sizes.bytes_before, "byte"),
                     io::counted(sizes.bytes_after, "byte")));
}

}  // namespace

Command compact_command() {
  return {.name = "compact",
          .summary = "Rewrite the store without free space or deleted data",
          .parameters = {store_parameter()},
          .examples = {"stemdb compact lobby.stem"},
          .run = run_compact,
          .notes = "It refuses while the store is open elsewhere, and needs room for one copy."};
}

}  // namespace stemdb::tools
