// What a command takes and does, as plain data. To add one, write a function that returns a
// Command in tools/commands/, and name it in tools/cli/command_list.cc.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "stemdb/error.h"
#include "stemdb/time.h"

namespace stemdb::tools {

/// The command line is wrong: exit status 2. Any other exception gives 1.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Parameter {
  enum class Count { optional, required, any, at_least_one };

  std::string name{};   ///< "--limit" or "-k" for an option, "STORE" for a positional argument.
  std::string value{};  ///< What help calls an option's value. An option without one is a flag.
  std::string help{};
  Count count = Count::optional;
};

Parameter positional(std::string name, std::string help,
                     Parameter::Count count = Parameter::Count::required);
Parameter flag(std::string name, std::string help);
Parameter option(std::string name, std::string value, std::string help);
Parameter repeated_option(std::string name, std::string value, std::string help);

/// What the user gave, by parameter name. A value of the wrong form throws UsageError.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

  explicit Arguments(Values values) : values_(std::move(values)) {}

  [[nodiscard]] const Values& values() const { return values_; }
  [[nodiscard]] bool has(std::string_view name) const { return !all(name).empty(); }
  [[nodiscard]] const std::vector<std::string>& all(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> given(std::string_view name) const;
  [[nodiscard]] std::string text(std::string_view name, std::string_view otherwise = {}) const;
  [[nodiscard]] std::uint64_t count(std::string_view name, std::uint64_t otherwise = 0) const;
  [[nodiscard]] double number(std::string_view name, double otherwise = 0) const;
  [[nodiscard]] std::optional<Duration> duration(std::string_view name) const;
  /// The value's place among `choices`.
  [[nodiscard]] std::optional<std::size_t> choice(
      std::string_view name, std::initializer_list<std::string_view> choices) const;
  /// Values of the form NAME=VALUE.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> pairs(std::string_view name) const;
  /// Values split at commas.
  [[nodiscard]] std::vector<std::string> list(std::string_view name) const;

 private:
  Values values_;
};

/// Calls `read`, which interprets something that the user typed, and turns the library's refusal
/// of it into a UsageError about `subject`.
template <typename Read>
auto as_usage(std::string_view subject, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_argument && error.code() != ErrorCode::not_found) throw;
    throw UsageError(std::string{subject} + ": " + error.what());
  }
}

struct Command {
  std::string name{};
  std::string summary{};
  std::vector<Parameter> parameters{};
  std::vector<std::string> examples{};  ///< Whole command lines.
  std::function<void(const Arguments&)> run{};
  std::vector<Command> subcommands{};  ///< In place of `run`.
  std::string notes{};                 ///< Shown by --help, above the examples.
};

/// In the order that help lists them.
std::vector<Command> all_commands();

/// `words` leaves out the program's name.
void run_command_line(std::vector<std::string> words);

}  // namespace stemdb::tools
