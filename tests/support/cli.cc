#include "tests/support/cli.h"

#include <doctest/doctest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace stemdb::testing {

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string shell_word(std::string_view word) {
  std::string result = "'";
  for (const char c : word) result += c == '\'' ? std::string{"'\\''"} : std::string(1, c);
  return result + "'";
}

Outcome Cli::shell(const std::string& script) const {
  const auto programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  write(".script", script);
  const std::string command = "cd " + shell_word(path("").string()) +
                              " && PATH=" + shell_word(programs.string()) +
                              ":\"$PATH\" sh .script </dev/null >.out 2>.err";
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read(".out"),
          read(".err")};
}

Outcome Cli::run(const std::vector<std::string>& words) const {
  std::string script = "stemdb";
  for (const std::string& word : words) script += ' ' + shell_word(word);
  return shell(script);
}

std::string Cli::succeed(const std::string& script) const {
  Outcome outcome = shell("set -e\n" + script);
  REQUIRE_MESSAGE(outcome.status == 0, script, "\n", outcome.err);
  return std::move(outcome.out);
}

std::string Cli::fail(const std::string& script, int status) const {
  Outcome outcome = shell(script);
  CHECK_MESSAGE(outcome.status == status, script, "\n", outcome.err);
  return std::move(outcome.err);
}

void Cli::refuses(const std::string& script, std::string_view message, int status) const {
  const std::string error = fail(script, status);
  CHECK_MESSAGE(contains(error, message), script, "\n", error, "lacks: ", std::string{message});
}

void Cli::write(std::string_view name, std::string_view content) const {
  std::ofstream{path(name), std::ios::binary} << content;
}

std::string Cli::read(std::string_view name) const {
  std::ostringstream content;
  content << std::ifstream{path(name), std::ios::binary}.rdbuf();
  return content.str();
}

}  // namespace stemdb::testing
