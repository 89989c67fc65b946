// stemdb episodes: scripts, mems, forgetting and reconstruction.
#include "tools/commands/episodes/subcommands.h"

namespace stemdb::tools {

Command episodes_command() {
  using namespace episodes;
  return {.name = "episodes",
          .summary = "Learn how things usually go, and keep what was unusual",
          .examples = {"stemdb episodes learn home.stem --observe activity --actor resident",
                       "stemdb episodes consolidate home.stem",
                       "stemdb episodes list home.stem --by surprise --limit 5",
                       "stemdb episodes show home.stem 12"},
          .subcommands = {learn_command(), scripts_command(), consolidate_command(), list_command(),
                          show_command(), forget_command(), pin_command(), watch_command()}};
}

}  // namespace stemdb::tools
