// Top-10 recall against DuckDB, and the SIMD scan against a plain loop.
#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "bench/events/sections.h"
#include "tools/demo/temporary_folder.h"

namespace stemdb::bench {
namespace {

constexpr std::array kinds{full_cue, label_cue, timeless_cue, position_cue};

struct RealLobby {
  std::filesystem::path path;
  Batch events;  // With the columns of a simulated lobby, and the clip for the person.
};

std::optional<RealLobby> real_lobby(const Setup& setup) {
  const auto log = setup.data_file("caviar/lobby.csv");
  if (!log) return std::nullopt;
  RealLobby lobby{setup.new_store("caviar"), {}};
  Child{{STEMDB_CLI, "import", lobby.path, *log, "--schema", log->parent_path() / "lobby.toml"}}
      .finish();
  lobby.events = Store::open(lobby.path).select().next_batch(1'000'000);
  const std::vector<BatchColumn> stored = std::exchange(lobby.events.columns, {});
  for (const char* name : {"clip", "activity", "position", "landmark"}) {
    for (const BatchColumn& column : stored) {
      if (column.channel == name) lobby.events.columns.push_back(column);
    }
  }
  return lobby;
}

// Scores can be equal in one order of summing and differ in the last bit in another.
void expect_same(const Store& store, const Question& question, const Answer& theirs,
                 const char* peer) {
  const std::vector<Hit> hits = store.recall(question.cue());
  expect_agreement(hits.size() == theirs.size(), peer);
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if (hits[i].event.id == theirs[i]) continue;
    const double gap = std::abs(store.explain(question.cue(), theirs[i]).hit.score - hits[i].score);
    expect_agreement(gap < 1e-15 && question.position.has_value(), peer);
  }
}

template <class Ask>
Timing time_peer(const Store& store, std::span<const Question> questions, Ask ask) {
  ask(questions[0]);
  std::vector<double> samples;
  for (const Question& question : questions) {
    const TimedAnswer answer = ask(question);
    expect_same(store, question, answer.ids, "DuckDB");
    samples.push_back(answer.microseconds);
  }
  return Timing::of(samples);
}

void compare(const Setup& setup, const Store& store, const Store* decade, DuckDb* duckdb,
             const std::string& who_channel) {
  for (const QuestionKind& kind : kinds) {
    for (const bool noisy : {false, true}) {
      const std::size_t count = setup.scaled(kind.labels ? 1000 : 100);
      const auto questions = ask_about(store, kind, noisy, count, who_channel);
      const Timing ours = time_cues(store, cues_of(questions));
      std::vector<std::string> row{kind.name, noisy ? "noisy" : "exact", show(ours), "-", "-"};
      if (duckdb != nullptr) {
        const Timing theirs = time_peer(store, std::span{questions}.first(setup.scaled(11)),
                                        [&](const Question& one) { return duckdb->recall(one); });
        row[3] = show(theirs);
        row[4] = ratio(theirs.median / ours.median);
      }
      if (decade != nullptr) {
        const Timing later = time_cues(*decade, cues_of(ask_about(*decade, kind, noisy, count)));
        expect_pruning_exact(setup.decade_store(), cues_of(ask_about(*decade, kind, noisy, 2)));
        row.insert(row.end(), {show(later), ratio(later.median / ours.median)});
      }
      print_row(row);
    }
  }
}

void compare_filtered(const Setup& setup, const Store& store, DuckDb& duckdb) {
  print_table("The same, if DuckDB may assume that both labels match",
              {"Cue", "stemdb", "DuckDB", "Gain"});
  for (const QuestionKind& kind : {full_cue, label_cue, timeless_cue}) {
    const auto questions = ask_filterable(store, kind, setup.scaled(40));
    const Timing ours = time_cues(store, cues_of(questions));
    const Timing theirs = time_peer(
        store, questions, [&](const Question& one) { return duckdb.recall_filtered(one); });
    print_row({kind.name, show(ours), show(theirs), ratio(theirs.median / ours.median)});
  }
}

void compare_kernels(const std::string& name, const std::filesystem::path& path,
                     const Batch& events, const std::string& who_channel, std::size_t count) {
  const Store pruning = Store::open(path);
  const auto questions = ask_about(pruning, full_cue, true, count, who_channel);
  std::vector<Answer> answers(count);
  const Timing loop =
      time_each(count, [&](std::size_t i) { answers[i] = answer_by_loop(events, questions[i]); });
  print_row({name, "plain loop", show(loop), ratio(1)});
  const auto measure = [&](const std::string& method, const Store& store) {
    for (std::size_t i = 0; i < count; ++i)
      expect_same(store, questions[i], answers[i], "the plain loop");
    const Timing ours = time_cues(store, cues_of(questions));
    print_row({name, method, show(ours), ratio(loop.median / ours.median)});
  };
  for (const std::string& kernel : supported_kernels()) {
    measure(kernel + ", pruning off", Store::open(path, {.kernel = kernel, .prune = false}));
  }
  measure("as it comes", pruning);
}

}  // namespace

void measure_cues(Setup& setup) {
  const Store year = Store::open(setup.year_store());
  const Store decade = Store::open(setup.decade_store());
  print_table(fmt::format("Recall among {} events, and ten times as many", year.size()),
              {"Cue", "", "stemdb", "DuckDB", "Gain", "stemdb, ten times", "Growth"});
  compare(setup, year, &decade, setup.duckdb(), "person");
  if (setup.duckdb() != nullptr) compare_filtered(setup, year, *setup.duckdb());

  const auto real = real_lobby(setup);
  if (!real) return;
  print_table("Recall in the CAVIAR lobby, with the clip for the person",
              {"Cue", "", "stemdb", "DuckDB", "Gain"});
  const tools::TemporaryFolder folder;
  const auto duckdb =
      setup.choices.python.empty()
          ? nullptr
          : std::make_unique<DuckDb>(setup.choices.python, folder.path(), real->events);
  compare(setup, Store::open(real->path), nullptr, duckdb.get(), "clip");
}

void measure_kernels(Setup& setup) {
  print_table("A noisy full cue, by SIMD and by a plain loop",
              {"Events", "Method", "Time", "Gain"});
  if (const auto real = real_lobby(setup)) {
    compare_kernels(fmt::format("{} CAVIAR", real->events.times.size()), real->path, real->events,
                    "clip", setup.scaled(300));
  }
  compare_kernels(fmt::format("{} simulated", setup.year().times.size()), setup.year_store(),
                  setup.year(), "person", setup.scaled(40));
}

}  // namespace stemdb::bench
