// The options and cells that the episode commands share.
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
