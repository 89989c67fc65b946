// stemdb demo: simulates a lobby and a home, stores them, and asks them questions.
#include "tools/demo/demo.h"

#include "io/text/text.h"
#include "tools/cli/command.h"
#include "tools/demo/temporary_folder.h"

namespace stemdb::tools {
namespace {

namespace fs = std::filesystem;

fs::path new_store_path(const Arguments& arguments, const std::string& name,
                        const fs::path& spare) {
  fs::path path = arguments.text(name, spare.string());
  if (fs::exists(fs::symlink_status(path)))
    throw std::runtime_error(io::quote(path.string()) + " exists, and the demo makes a new store");
  if (path.empty() || !fs::is_directory(fs::absolute(path).parent_path()))
    throw std::runtime_error("there is no folder for " + io::quote(path.string()));
  return path;
}

void run_demo(const Arguments& arguments) {
  const TemporaryFolder folder{"stemdb-demo"};
  const Demo demo{.lobby = new_store_path(arguments, "LOBBY", folder / "lobby.stem"),
                  .home = new_store_path(arguments, "HOME", folder / "home.stem"),
                  .folder = folder.path()};
  if (fs::weakly_canonical(fs::absolute(demo.lobby)) ==
      fs::weakly_canonical(fs::absolute(demo.home)))
    throw UsageError("the lobby and the home need a file each");
  for (const auto chapter : {lobby_chapter, recall_chapter, fields_chapter, episodes_chapter}) {
    chapter(demo);
  }
  if (!arguments.has("LOBBY")) {
    return Demo::say(
        "To keep both stores and ask your own questions: stemdb demo lobby.stem home.stem");
  }
  Demo::say("The lobby is in " + demo.lobby.string() +
            (arguments.has("HOME") ? ", and the home in " + demo.home.string() : "") +
            ". Try `stemdb recall --help`, or `stemdb report --help`.");
}

}  // namespace

Command demo_command() {
  return {.name = "demo",
          .summary = "Simulate a lobby and a home, and ask them a few questions",
          .parameters = {positional("LOBBY", "Keep the lobby in this new file",
                                    Parameter::Count::optional),
                         positional("HOME", "Keep the home in this new file",
                                    Parameter::Count::optional)},
          .examples = {"stemdb demo", "stemdb demo lobby.stem home.stem"},
          .run = run_demo};
}

}  // namespace stemdb::tools
