// Runs the stemdb command as a user would. A suite that uses this says, in its CMakeLists.txt,
// `add_dependencies(NAME_test stemdb_cli)`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/scratch.h"

namespace stemdb::testing {

struct Outcome {
  int status = 0;  ///< 128 and the signal's number, if one ended the command.
  std::string out;
  std::string err;
};

/// Commands run in a scratch folder of their own. It serves as a doctest fixture.
class Cli {
 public:
  /// Runs a script with sh, where `stemdb` is the command that was built beside this test.
  [[nodiscard]] Outcome shell(const std::string& script) const;
  /// Runs `stemdb` with these words, which no shell interprets.
  [[nodiscard]] Outcome run(const std::vector<std::string>& words) const;

  /// The script's standard output. Fails the test unless the status is 0.
  std::string succeed(const std::string& script) const;
  /// The script's standard error. Fails the test unless it exits with `status`.
  std::string fail(const std::string& script, int status = 1) const;

  /// Fails the test unless the script exits with `status`, and its standard error holds `message`.
  void refuses(const std::string& script, std::string_view message, int status = 1) const;

  [[nodiscard]] std::filesystem::path path(std::string_view name) const { return scratch_ / name; }
  void write(std::string_view name, std::string_view content) const;
  [[nodiscard]] std::string read(std::string_view name) const;

 private:
  Scratch scratch_;
};

bool contains(std::string_view text, std::string_view part);

/// Quotes a word for sh.
std::string shell_word(std::string_view word);

}  // namespace stemdb::testing
