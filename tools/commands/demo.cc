// stemdb demo: simulates a lobby and a home, stores them, and asks them questions.
#include "tools/demo/demo.h"

#include "tools/cli/command.h"
#include "tools/demo/temporary_folder.h"

namespace stemdb::tools {
namespace {

namespace fs = std::filesystem;

void run_demo(const Arguments& arguments) {
  const TemporaryFolder folder{"stemdb-demo"};
  const bool keep = arguments.has("STORE");
  const Demo demo{.store = keep ? fs::path{arguments.text("STORE")} : folder / "lobby.stem",
                  .folder = folder.path()};
  if (fs::exists(fs::symlink_status(demo.store))) {
    throw std::runtime_error(demo.store.string() + " exists, and the demo makes a new store");
  }
  for (const auto chapter : {lobby_chapter, recall_chapter, fields_chapter, episodes_chapter}) {
    chapter(demo);
  }
  Demo::say(keep ? "The lobby is in " + demo.store.string() + ". Try `stemdb recall --help`."
                 : "To keep the lobby and ask your own questions: stemdb demo lobby.stem");
}

}  // namespace

Command demo_command() {
  return {.name = "demo",
          .summary = "Simulate a lobby and a home, and ask them a few questions",
          .parameters = {positional("STORE", "Keep the lobby in this new file",
                                    Parameter::Count::optional)},
          .examples = {"stemdb demo", "stemdb demo lobby.stem"},
          .run = run_demo};
}

}  // namespace stemdb::tools
