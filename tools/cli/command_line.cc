// Matches a command line to a Command. The only file that sees CLI11, which is given strings alone
// because it reads 010 as 8 and lets -1 wrap.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "io/text/text.h"
#include "stemdb/store.h"
#include "tools/cli/command.h"
#include "tools/output/console.h"

namespace stemdb::tools {
namespace {

void declare(CLI::App& app, const Parameter& parameter) {
  using Count = Parameter::Count;
  const bool named = parameter.name.starts_with('-');
  if (named && parameter.value.empty()) {
    app.add_flag(parameter.name, parameter.help)->disable_flag_override();
    return;
  }
  CLI::Option* added = app.add_option(parameter.name, parameter.help);
  added->required(parameter.count == Count::required || parameter.count == Count::at_least_one);
  if (named) added->option_text(parameter.value);
  if (parameter.count == Count::any || parameter.count == Count::at_least_one) {
    added->take_all();
    if (!named) added->expected(1, -1)->allow_extra_args();
  }
}

void declare(CLI::App& app, const Command& command) {
  for (const Parameter& parameter : command.parameters) declare(app, parameter);
  std::string footer = command.notes.empty() ? "" : command.notes + "\n\n";
  if (!command.examples.empty()) footer += "Examples:";
  for (const std::string& example : command.examples) footer += "\n  " + example;
  app.footer(footer);
  app.require_subcommand(0, 1);
  for (const Command& each : command.subcommands) {
    declare(*app.add_subcommand(each.name, each.summary), each);
  }
}

std::string command_names(const std::vector<Command>& commands) {
  std::string names;
  for (const Command& each : commands) names += (names.empty() ? "" : ", ") + each.name;
  return names;
}

// The command that the leading words name, such as "stemdb episodes list". It turns a word `help`
// among them into --help.
std::string command_named(const Command& root, std::vector<std::string>& words) {
  std::string path = root.name;
  const Command* command = &root;
  std::size_t at = 0;
  while (at < words.size() && !command->subcommands.empty() && !words[at].starts_with('-')) {
    if (words[at] == "help") {
      words.erase(words.begin() + static_cast<std::ptrdiff_t>(at));
      words.emplace_back("--help");
      continue;
    }
    const std::vector<Command>& choices = command->subcommands;
    const auto found = std::find_if(choices.begin(), choices.end(),
                                    [&](const Command& each) { return each.name == words[at]; });
    if (found == choices.end()) {
      throw UsageError("there is no command " + io::quote(words[at]) + "; the commands are " +
                       command_names(choices));
    }
    command = &*found;
    path += ' ' + words[at++];
  }
  return path;
}

void dispatch(const CLI::App& app, const Command& command, Arguments::Values values) {
  for (const Parameter& parameter : command.parameters) {
    values[parameter.name] = app.get_option(parameter.name)->results();
  }
  for (const Command& each : command.subcommands) {
    const CLI::App& chosen = *app.get_subcommand(each.name);
    if (chosen.parsed()) return dispatch(chosen, each, std::move(values));
  }
  if (command.run) return command.run(Arguments{std::move(values)});
  throw UsageError("name a command: " + command_names(command.subcommands) + " (see --help)");
}

}  // namespace

void run_command_line(std::vector<std::string> words) {
  const Command root{.name = "stemdb",
                     .summary = "An embedded database for episodic memory.",
                     .examples = {"stemdb demo lobby.stem",
                                  "stemdb recall lobby.stem activity=fighting position=150,150",
                                  "stemdb import visits.stem visits.csv", "stemdb recall --help"},
                     .subcommands = all_commands()};
  CLI::App app{root.summary, root.name};
  app.set_version_flag("--version", "stemdb " + version());
  declare(app, root);
  const std::string named = command_named(root, words);
  std::reverse(words.begin(), words.end());  // As CLI11 expects.
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return print(app.help());
  } catch (const CLI::CallForVersion& call) {
    return print(std::string{call.what()} + "\n");
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string{error.what()} + " (see " + named + " --help)");
  }
  dispatch(app, root, {});
}

}  // namespace stemdb::tools
