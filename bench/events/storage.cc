// Appends, file sizes and intervals, against SQLite and DuckDB.
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "bench/events/sections.h"
#include "bench/events/sqlite_peer.h"
#include "tools/demo/temporary_folder.h"

namespace stemdb::bench {
namespace {

using namespace std::chrono_literals;

Event event_at(const Batch& events, std::size_t row) {
  Event event{events.times[row]};
  for (const BatchColumn& column : events.columns) {
    if (column.numbers.empty()) {
      event.set(column.channel, column.labels[column.codes[row]]);
    } else {
      event.set(column.channel, {column.numbers[2 * row], column.numbers[2 * row + 1]});
    }
  }
  return event;
}

void compare_intervals(Setup& setup, const Store& store, Sqlite* sqlite) {
  print_table("One hour's events", {"Contender", "Time", "Against columns"});
  std::mt19937_64 random{3};
  std::vector<Time> starts(setup.scaled(500));
  for (Time& start : starts) start = setup.year().times[random() % setup.year().times.size()];
  std::vector<Answer> answers(starts.size());
  const Timing ours = time_each(starts.size(), [&](std::size_t i) {
    answers[i] = store.between(starts[i], starts[i] + 1h).next_batch().ids;
  });
  const auto print = [&](const char* name, const Timing& timing) {
    print_row({name, show(timing), ratio(timing.median / ours.median)});
  };
  print("stemdb, as columns", ours);
  print("stemdb, as Event objects", time_each(starts.size(), [&](std::size_t i) {
          Answer ids;
          for (const Event& event : store.between(starts[i], starts[i] + 1h))
            ids.push_back(event.id);
          expect_agreement(ids == answers[i], "events and columns");
        }));
  if (sqlite != nullptr) {
    print("SQLite", time_each(starts.size(), [&](std::size_t i) {
            expect_agreement(sqlite->between(starts[i], starts[i] + 1h) == answers[i], "SQLite");
          }));
  }
  if (DuckDb* duckdb = setup.duckdb()) {
    std::vector<double> samples;
    for (std::size_t i = 0; i < starts.size(); ++i) {
      const TimedAnswer answer = duckdb->between(starts[i], starts[i] + 1h);
      expect_agreement(answer.ids == answers[i], "DuckDB");
      samples.push_back(answer.microseconds);
    }
    print("DuckDB", Timing::of(samples));
  }
}

void print_rates(const std::string& work, std::size_t events, double ours,
                 std::optional<double> theirs) {
  const auto rate = [&](double microseconds) {
    return fmt::format("{:.0f}", static_cast<double>(events) / microseconds * 1e6);
  };
  print_row({work, rate(ours), theirs ? rate(*theirs) : "-", theirs ? ratio(*theirs / ours) : "-"});
}

// The two take turns, since the disk's speed drifts.
std::uintmax_t compare_single_appends(Setup& setup, const std::filesystem::path& folder,
                                      std::size_t count) {
  Store store = Store::open(folder / "single.stem", lobby_schema());
  const auto sqlite = create_sqlite(folder / "single.sqlite");
  double ours = 0;
  double theirs = 0;
  constexpr std::size_t turn = 500;
  for (std::size_t first = 0; first < count; first += turn) {
    const std::size_t end = std::min(count, first + turn);
    for (std::size_t row = first; row < end; ++row) {
      const Event event = event_at(setup.year(), row);
      ours += microseconds_for([&] { store.append(event); });
    }
    for (std::size_t row = first; sqlite && row < end; ++row)
      theirs += microseconds_for([&] { sqlite->append(setup.year(), row); });
  }
  print_rates("A durable commit each", count, ours, sqlite ? std::optional{theirs} : std::nullopt);
  return store.info().file_bytes;
}

}  // namespace

void measure_storage(Setup& setup) {
  const tools::TemporaryFolder folder;
  const Batch& year = setup.year();
  const std::size_t events = year.times.size();
  Store store = Store::open(folder.path() / "batch.stem", lobby_schema());
  const auto sqlite = create_sqlite(folder.path() / "batch.sqlite");
  print_table("Appends, in events a second", {"Work", "stemdb", "SQLite", "Gain"});
  const double ours = microseconds_for([&] { store.append(year); });
  print_rates(
      "One batch", events, ours,
      sqlite ? std::optional{microseconds_for([&] { sqlite->append(year); })} : std::nullopt);
  const std::size_t singles = setup.scaled(events_per_day);
  const std::uintmax_t single_bytes = compare_single_appends(setup, folder.path(), singles);

  compare_intervals(setup, store, sqlite.get());

  print_table("File size", {"File", "Events", "Bytes an event"});
  const auto print = [](const char* name, std::uintmax_t bytes, std::size_t count) {
    print_row({name, std::to_string(count), per_event(bytes, count)});
  };
  print("stemdb", store.info().file_bytes, events);
  print("stemdb", std::filesystem::file_size(setup.decade_store()), 10 * events);
  print("stemdb, a commit each", single_bytes, singles);
  import_lobby(folder.path() / "precise.stem", setup.days(), {.precise = true});
  print("stemdb, microseconds and float32 positions",
        std::filesystem::file_size(folder.path() / "precise.stem"), events);
  if (sqlite) print("SQLite", sqlite->file_bytes(), events);
  if (DuckDb* duckdb = setup.duckdb()) {
    print("DuckDB", duckdb->file_bytes(), events);
    print("Parquet", duckdb->parquet_bytes(), events);
  }
}

void measure_indexed(Setup& setup) {
  print_table(
      "Recall of ids, if SQLite has a covering index and may assume that both labels match, within "
      "a day of any time",
      {"Events", "Cue", "stemdb", "SQLite", "Gain"});
  for (const auto& path : {setup.year_store(), setup.decade_store()}) {
    const tools::TemporaryFolder folder;
    const Store store = Store::open(path);
    const auto sqlite = create_sqlite(folder.path() / "index.sqlite");
    if (!sqlite) return;
    sqlite->index_lobby(store.size() / events_per_day);
    for (const QuestionKind& kind : {full_cue, label_cue, timeless_cue}) {
      auto questions = ask_filterable(store, kind, setup.scaled(500));
      std::erase_if(questions, [&](const Question& question) {
        return question.time &&
               std::ranges::any_of(store.recall(question.cue()), [&](const Hit& hit) {
                 return std::chrono::abs(hit.event.time - *question.time) > 24h;
               });
      });
      const std::vector<Cue> cues = cues_of(questions);
      std::vector<Answer> answers(questions.size());
      const Timing theirs = time_each(questions.size(), [&](std::size_t i) {
        answers[i] = sqlite->recall_filtered(questions[i]);
      });
      const Timing ours = time_each(questions.size(), [&](std::size_t i) {
        expect_agreement(store.recall_ids(cues[i]) == answers[i], "SQLite");
      });
      print_row({std::to_string(store.size()), kind.name, show(ours), show(theirs),
                 ratio(theirs.median / ours.median)});
    }
  }
}

}  // namespace stemdb::bench
