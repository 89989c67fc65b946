// stemdb restore: a new store from an archive.
#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "tools/cli/command.h"
#include "tools/output/console.h"
#include "tools/output/results.h"

namespace stemdb::tools {
namespace {

void run_restore(const Arguments& arguments) {
  const std::string store = arguments.text("STORE");
  const std::string path = arguments.text("ARCHIVE");
  std::ios::sync_with_stdio(false);  // Or standard input is read a byte at a time.
  std::ifstream file;
  if (path != "-") {
    file.open(path, std::ios::binary);
    if (!file)
      throw std::system_error(errno, std::generic_category(), "cannot open '" + path + "'");
  }
  notice("restored " + describe(restore(path == "-" ? std::cin : file, store)) + " to " + store);
}

}  // namespace

Command restore_command() {
  return {.name = "restore",
          .summary = "Make a store from what dump --all wrote",
          .parameters = {positional("STORE", "A new file"),
                         positional("ARCHIVE", "JSON Lines; - is standard input")},
          .examples = {"stemdb restore lobby.stem lobby.jsonl",
                       "zcat lobby.jsonl.gz | stemdb restore lobby.stem -"},
          .run = run_restore,
          .notes = "Everything keeps its id. What backup wrote needs no restoring: it is a store."};
}

}  // namespace stemdb::tools
