#include "tools/demo/demo.h"

#include "tools/cli/command.h"
#include "tools/output/console.h"

namespace stemdb::tools {

void Demo::say(std::string_view text) { print(std::string{text} + "\n\n"); }

void Demo::ask(std::string_view question, std::vector<std::string> words) const {
  std::string line = "$ stemdb";
  for (std::string& word : words) {
    if (word == "STORE") word = lobby;
    const std::filesystem::path path{word};
    const std::string shown = path.parent_path() == folder ? path.filename().string() : word;
    line += shown.ends_with('*') ? " '" + shown + "'" : ' ' + shown;
  }
  print(std::string{question} + '\n' + line + '\n');
  run_command_line(std::move(words));
  print("\n");
}

}  // namespace stemdb::tools
