// The chapters of the demo, and what they work with.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace stemdb::tools {

struct Demo {
  /// Prints a paragraph.
  static void say(std::string_view text);

  /// Prints a question and the command that answers it, and runs that. The word "STORE" stands for
  /// the lobby.
  void ask(std::string_view question, std::vector<std::string> words) const;

  std::filesystem::path lobby;   ///< The first chapter makes this store,
  std::filesystem::path home;    ///< and the last this one.
  std::filesystem::path folder;  ///< Holds those that are not kept. It is removed afterwards.
};

void lobby_chapter(const Demo& demo);
void recall_chapter(const Demo& demo);
void fields_chapter(const Demo& demo);
void episodes_chapter(const Demo& demo);

}  // namespace stemdb::tools
