// stemdb demo: simulates a lobby and a home, stores them, and asks them questions.
#include "tools/demo/demo.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "tools/cli/command.h"

// The line X(name) stands for `void name_chapter(const Demo&)` in tools/demo/name_chapter.cc.
// clang-format off
#define STEMDB_CHAPTERS(X) \
  X(lobby)                 \
  X(recall)                \
  X(fields)                \
  X(episodes)
// clang-format on

namespace stemdb::tools {

#define STEMDB_DECLARE(name) void name##_chapter(const Demo& demo);
STEMDB_CHAPTERS(STEMDB_DECLARE)

namespace {

namespace fs = std::filesystem;

class TemporaryFolder {
 public:
  TemporaryFolder() : path_(fs::temp_directory_path() / "stemdb-demo-XXXXXX") {
    if (::mkdtemp(path_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), path_);
    }
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] fs::path path() const { return path_; }

 private:
  std::string path_;
};

void run_demo(const Arguments& arguments) {
  const TemporaryFolder folder;
  const bool keep = arguments.has("STORE");
  const Demo demo{.store = keep ? fs::path{arguments.text("STORE")} : folder.path() / "lobby.stem",
                  .folder = folder.path()};
  if (fs::exists(fs::symlink_status(demo.store))) {
    throw std::runtime_error(demo.store.string() + " exists, and the demo makes a new store");
  }
#define STEMDB_CALL(name) name##_chapter(demo);
  STEMDB_CHAPTERS(STEMDB_CALL)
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
