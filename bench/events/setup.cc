#include "bench/events/setup.h"

namespace stemdb::bench {

std::filesystem::path Setup::new_store(const std::string& name) const {
  std::filesystem::path path = choices.folder / (name + ".stem");
  if (std::filesystem::exists(path)) Store::destroy(path);
  return path;
}

std::filesystem::path Setup::import_log(const std::string& name,
                                        std::vector<std::string> arguments) const {
  std::filesystem::path path = new_store(name);
  arguments.insert(arguments.begin(),
                   {"sh", "-c", R"(exec "$0" import "$@" 2>/dev/null)", STEMDB_CLI, path});
  Child{arguments}.finish();
  return path;
}

const Batch& Setup::year() {
  if (!year_) year_ = simulate_lobby(days());
  return *year_;
}

std::filesystem::path Setup::lobby_store(const std::string& name, std::size_t day_count) const {
  std::filesystem::path path = choices.folder / (name + ".stem");
  if (!std::filesystem::exists(path) || Store::open(path).size() != day_count * events_per_day)
    import_lobby(new_store(name), day_count);
  return path;
}

DuckDb* Setup::duckdb() {
  if (!duckdb_ && !choices.python.empty())
    duckdb_ = std::make_unique<DuckDb>(choices.python, choices.folder, year());
  return duckdb_.get();
}

void import_lobby(const std::filesystem::path& path, std::size_t days, const LobbyStyle& style) {
  Writer writer = Store::open(path, lobby_schema()).write();
  simulate_lobby(days, style, [&](const Batch& day) { writer.append(day); });
  writer.commit();
}

void expect_pruning_exact(const std::filesystem::path& path, const std::vector<Cue>& cues) {
  const Store pruning = Store::open(path);
  const Store scanning = Store::open(path, {.threads = 2, .prune = false});
  for (std::size_t i = 0; i < std::min<std::size_t>(cues.size(), 3); ++i) {
    expect_agreement(answer_of(pruning.recall(cues[i])) == answer_of(scanning.recall(cues[i])),
                     "pruning on and off");
  }
}

Timing time_cues(const Store& store, const std::vector<Cue>& cues) {
  return time_each(cues.size(), [&](std::size_t i) { static_cast<void>(store.recall(cues[i])); });
}

std::vector<Cue> cues_of(const std::vector<Question>& questions) {
  std::vector<Cue> cues;
  cues.reserve(questions.size());
  for (const Question& question : questions) cues.push_back(question.cue());
  return cues;
}

}  // namespace stemdb::bench
