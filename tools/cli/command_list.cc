// Every command. The line X(name) stands for `Command name_command()` in tools/commands/name.cc.
#include "tools/cli/command.h"

// clang-format off
#define STEMDB_COMMANDS(X) \
  X(import)                \
  X(recall)                \
  X(count)                 \
  X(complete)              \
  X(between)               \
  X(around)                \
  X(dump)                  \
  X(info)                  \
  X(schema)                \
  X(alter)                 \
  X(report)                \
  X(episodes)              \
  X(check)                 \
  X(replace)               \
  X(delete)                \
  X(compact)               \
  X(backup)                \
  X(restore)               \
  X(demo)
// clang-format on

namespace stemdb::tools {

#define STEMDB_DECLARE(name) Command name##_command();
STEMDB_COMMANDS(STEMDB_DECLARE)

#define STEMDB_CALL(name) name##_command(),
std::vector<Command> all_commands() { return {STEMDB_COMMANDS(STEMDB_CALL)}; }

}  // namespace stemdb::tools
