// stemdb episodes: its commands, and the options and cells that they share.
#include "tools/commands/episodes/subcommands.h"

#include <fmt/core.h>

#include <limits>

namespace stemdb::tools::episodes {

Parameter time_option(std::string help) { return option("--time", "FROM..TO", std::move(help)); }

Parameter script_option() {
  return option("--script", "VERSION", "The script to use (the latest)");
}

ScriptVersion script_from(const Arguments& arguments) {
  return small_count(arguments, "--script", 0);
}

std::uint32_t small_count(const Arguments& arguments, const char* name, std::uint32_t otherwise) {
  const std::uint64_t count = arguments.count(name, otherwise);
  if (count <= std::numeric_limits<std::uint32_t>::max()) return count;
  throw UsageError(fmt::format("{}: {} is too large", name, count));
}

Datum rounded(double number, Format format) {
  return format == Format::table ? Datum{fmt::format("{:.2f}", number)} : Datum{number};
}

}  // namespace stemdb::tools::episodes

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
