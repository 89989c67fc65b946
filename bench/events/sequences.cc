// Sequences in a year's events, beside a plain loop and DuckDB.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "bench/events/sections.h"

namespace stemdb::bench {
namespace {

using namespace std::chrono_literals;

constexpr auto step_gap = 30min;

/// One person's three activities, by their codes.
struct Pattern {
  std::uint32_t person;
  std::array<std::uint32_t, 3> activities;
};

// Each is what someone did in one visit.
std::vector<Pattern> draw_patterns(const Batch& events, std::size_t count) {
  std::mt19937_64 random{14};
  const auto& people = events.columns[who].codes;
  const auto& activities = events.columns[activity].codes;
  std::vector<Pattern> patterns;
  while (patterns.size() < count) {
    const std::size_t first = random() % people.size();
    std::vector<std::uint32_t> done{activities[first]};
    for (std::size_t row = first;
         row < people.size() && events.times[row] < events.times[first] + 30s; ++row) {
      if (people[row] == people[first] && activities[row] != done.back())
        done.push_back(activities[row]);
    }
    if (done.size() >= 3) patterns.push_back({people[first], {done[0], done[1], done[2]}});
  }
  return patterns;
}

std::vector<SequenceHit> recall_pattern(const Store& store, const Batch& events,
                                        const Pattern& pattern, bool filtered) {
  const Cue person = Cue{}.is("person", events.columns[who].labels[pattern.person]);
  Sequence sequence{.by = "person", .gap = step_gap};
  for (const std::uint32_t code : pattern.activities)
    sequence.steps.push_back(Cue{}.is("activity", events.columns[activity].labels[code]));
  return store.recall_sequence(sequence, filtered ? Cue{}.where(person) : person);
}

// One pass from the last event back, over coded columns in memory. It finds only where the best
// match starts, which is less than stemdb's ten hits.
EventId best_start(const Batch& events, const Pattern& pattern, bool filtered) {
  struct Option {
    Time time;
    double value;
  };
  // By person and step, the best ways on through later steps, from the furthest to the nearest.
  std::vector<std::array<std::vector<Option>, 3>> options(events.columns[who].labels.size());
  const std::uint32_t* people = events.columns[who].codes.data();
  std::pair<double, EventId> best;
  for (std::size_t row = events.times.size(); row-- > 0;) {
    if (filtered && people[row] != pattern.person) continue;
    const Time time = events.times[row];
    double own = 0;
    for (std::size_t step = 3; step-- > 0;) {
      std::vector<Option>& later = options[people[row]][step];
      const int terms = int{events.columns[activity].codes[row] == pattern.activities[step]} +
                        int{!filtered && people[row] == pattern.person};
      if (terms == 0 && own == 0) continue;
      while (!later.empty() && later.front().time > time + step_gap) later.erase(later.begin());
      const double value = terms == 0 ? 0 : terms + (later.empty() ? 0 : later.front().value);
      while (own > 0 && !later.empty() && later.back().value <= own) later.pop_back();
      if (own > 0) later.push_back({time, own});
      own = std::max(own, value);
    }
    if (own > best.first) best = {own, events.ids[row]};
  }
  return best.second;
}

// The latest starts of the exact pattern. It neither ranks partial matches nor keeps them apart.
TimedAnswer exact_starts(DuckDb& duckdb, const Pattern& pattern) {
  const std::string window =
      fmt::format("(ORDER BY time RANGE BETWEEN 1 FOLLOWING AND {} FOLLOWING)", step_gap / 1s);
  return duckdb.run(fmt::format("WITH own AS (SELECT rowid AS r, time::BIGINT AS time, activity "
                                "FROM events WHERE who = $1), "
                                "second AS (SELECT *, activity = $3 AND bool_or(activity = $4) "
                                "OVER {0} AS leads FROM own) "
                                "SELECT r FROM second QUALIFY activity = $2 AND bool_or(leads) "
                                "OVER {0} ORDER BY r DESC LIMIT 10",
                                window),
                    fmt::format("{}::USMALLINT, {}::UTINYINT", pattern.person,
                                fmt::join(pattern.activities, "::UTINYINT, ")));
}

void compare_patterns(Setup& setup, const std::vector<Pattern>& patterns, bool filtered) {
  const Store store = Store::open(setup.year_store());
  const Batch& events = setup.year();
  const auto start_of = [&](std::size_t i) {
    return recall_pattern(store, events, patterns[i], filtered)
        .at(0)
        .steps[0]
        .value_or(Hit{})
        .event.id;
  };
  const Timing ours = time_each(patterns.size(), start_of);
  const std::size_t few = std::min<std::size_t>(patterns.size(), 11);
  std::vector<EventId> starts(few);
  const Timing loop =
      time_each(few, [&](std::size_t i) { starts[i] = best_start(events, patterns[i], filtered); });
  for (std::size_t i = 0; i < few; ++i)
    expect_agreement(starts[i] == start_of(i), "the plain loop's sequence");
  std::vector<std::string> row{filtered ? "In a filter" : "In each step", show(ours), show(loop),
                               ratio(loop.median / ours.median),          "-",        "-"};
  if (DuckDb* duckdb = setup.duckdb()) {
    exact_starts(*duckdb, patterns[0]);
    std::vector<double> times;
    for (std::size_t i = 0; i < few; ++i) {
      const TimedAnswer answer = exact_starts(*duckdb, patterns[i]);
      expect_agreement(answer.ids.at(0) == starts[i], "DuckDB's sequence");
      times.push_back(answer.microseconds);
    }
    row[4] = show(Timing::of(times));
    row[5] = ratio(Timing::of(times).median / ours.median);
  }
  print_row(row);
}

void measure_awkward_sequences(const Store& store) {
  const auto doing = [](const char* activity) { return Cue{}.is("activity", activity); };
  const auto at = [](double x, double y) { return Cue{}.near("position", {x, y}); };
  const std::vector steps{doing("running"), doing("fighting"), doing("dropping")};
  const Event seen = store.get(store.size() / 2).value_or(Event{});
  const Cue person = Cue{}.is("person", seen.label("person"));
  const Sequence visit{.by = "person",
                       .like_span = Interval{seen.time - 30s, seen.time + 30s},
                       .actor = seen.label("person")};
  const auto measure = [&](const char* name, const Sequence& sequence, const Cue& cue = {}) {
    print_row({name, show(time_each(
                         1, [&](std::size_t) { return store.recall_sequence(sequence, cue); }))});
  };
  print_table("Other sequences", {"Sequence", "Time"});
  measure("Three common activities, by anyone",
          {{doing("walking"), doing("waiting"), doing("browsing")}, "person", 10s});
  measure("Three rare activities, by anyone", {steps, "person", 10s});
  measure("The same, with no limit to the gap", {steps, "person"});
  measure("A person in each step, without `by`", {.steps = steps, .gap = step_gap}, person);
  measure("Three positions, by anyone", {{at(50, 50), at(100, 80), at(150, 90)}, "person", 10s});
  measure("Like one visit, among that person's", visit, Cue{}.where(person));
  measure("Like one visit, among everyone's", visit);
}

}  // namespace

void measure_sequences(Setup& setup) {
  const std::vector<Pattern> patterns = draw_patterns(setup.year(), setup.scaled(300));
  print_table("Three activities of one person, in a year",
              {"The person is", "stemdb", "Plain loop", "Ratio", "DuckDB", "Ratio"});
  compare_patterns(setup, patterns, false);
  compare_patterns(setup, patterns, true);
  measure_awkward_sequences(Store::open(setup.year_store()));
}

}  // namespace stemdb::bench
