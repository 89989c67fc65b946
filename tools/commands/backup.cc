// stemdb backup: a verified copy of a store that may be in use.
#include "tools/cli/query_options.h"
#include "tools/output/console.h"
#include "tools/output/results.h"

namespace stemdb::tools {
namespace {

void run_backup(const Arguments& arguments) {
  const std::string target = arguments.text("COPY");
  if (target == "-") {
    throw UsageError("a backup cannot go to standard output; 'stemdb dump STORE --all' can");
  }
  notice("copied " + describe(backup(arguments.text("STORE"), target)) + " to " + target);
}

}  // namespace

Command backup_command() {
  return {.name = "backup",
          .summary = "Copy the store, even while others write to it",
          .parameters = {store_parameter(), positional("COPY", "A new file")},
          .examples = {"stemdb backup lobby.stem monday.stem"},
          .run = run_backup,
          .notes = "The copy is a store with the same ids and permissions, and no deleted data."};
}

}  // namespace stemdb::tools
