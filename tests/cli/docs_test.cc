// Runs the examples in the manual. A block that opens with "```SYNTAX NAME" is written to that
// file. In a "```console" block, each line after "$ " is run, and must print the lines below it.
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>

#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

int run_commands(const Cli& cli, const std::string& block) {
  int commands = 0;
  for (std::size_t at = 0; at < block.size(); ++commands) {
    const std::size_t output = block.find('\n', at) + 1;
    const std::size_t next = std::min(block.find("\n$ ", output - 1), block.size() - 1) + 1;
    const std::string command = block.substr(at + 2, output - at - 2);
    const std::string expected = block.substr(output, next - output);
    CHECK_MESSAGE(cli.shell("exec 2>&1\n" + command).out == expected, command);
    at = next;
  }
  return commands;
}

int run_examples(const std::filesystem::path& page) {
  const Cli cli;
  std::ifstream text{page};
  int commands = 0;
  for (std::string fence; std::getline(text, fence);) {
    if (!fence.starts_with("```")) continue;
    std::string block;
    for (std::string line; std::getline(text, line) && line != "```";) block += line + '\n';
    if (const auto space = fence.find(' '); space != std::string::npos) {
      cli.write(fence.substr(space + 1), block);
    } else if (fence == "```console") {
      commands += run_commands(cli, block);
    }
  }
  return commands;
}

TEST_CASE("the examples in the manual print what it shows") {
  const std::filesystem::path root{STEMDB_ROOT};
  CHECK(run_examples(root / "README.md") > 0);
  int commands = 0;
  for (const auto& entry : std::filesystem::directory_iterator{root / "docs"}) {
    if (entry.path().extension() != ".md") continue;
    const std::string page = entry.path().filename();
    CAPTURE(page);
    commands += run_examples(entry.path());
  }
  CHECK(commands > 0);
}

}  // namespace
}  // namespace stemdb::testing
