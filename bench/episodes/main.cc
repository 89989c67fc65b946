// stemdb_episodes_bench [validate]: the episodes of docs/evidence.md. STEMDB_DATA names the
// folder of real data. `validate` never reads a score from days 21-30, so it can judge a change.
#include <fmt/core.h>

#include <cstdlib>
#include <string_view>

#include "bench/episodes/studies.h"
#include "tools/demo/temporary_folder.h"

namespace {

using namespace stemdb::bench;
namespace fs = std::filesystem;

bool is_there(const fs::path& file) {
  if (fs::exists(file)) return true;
  fmt::print("Skipped: STEMDB_DATA does not lead to {}\n\n", file.string());
  return false;
}

void run(bool validate) {
  const char* setting = std::getenv("STEMDB_DATA");
  const fs::path data = setting == nullptr ? "" : setting;
  const stemdb::tools::TemporaryFolder work;
  if (const fs::path file = data / "aras/house_a.csv"; is_there(file)) {
    const Aras aras(file);
    for (const Split split :
         validate ? std::vector<Split>{{1, 14, 15, 20}, {7, 20, 1, 6}} : std::vector<Split>{{}}) {
      const stemdb::tools::TemporaryFolder folder;
      study_recall(aras, split, folder.path());
      study_goals(aras, split, folder.path());
      study_surprise(aras, split);
      study_watching(aras, split);
    }
    if (!validate) study_exact_recall(aras, work.path());
  }
  if (validate) return;
  const fs::path plans = data / "monroe/corpus.txt";
  const bool has_plans = is_there(plans);
  if (has_plans) study_hierarchies(plans, work.path());
  study_boundaries(has_plans ? plans : "");
  study_automata(work.path());
  study_scaling(work.path());
  study_many_symbols(work.path());
}

}  // namespace

int main(int count, char** words) try {
  if (count > 2 || (count == 2 && words[1] != std::string_view{"validate"})) {
    std::fputs("usage: stemdb_episodes_bench [validate]\n", stderr);
    return 2;
  }
  run(count == 2);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
