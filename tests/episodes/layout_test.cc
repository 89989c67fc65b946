// How events become episodes and steps, on small and on random stores.
#include <random>

#include "engine/read/access.h"
#include "tests/episodes/month.h"

namespace stemdb::testing {
namespace {

using Bound = EpisodeLayout::Bound;

struct Log {
  explicit Log(const std::string& zone = "UTC")
      : store(Store::open(scratch / "log.stem",
                          Schema{.channels = {Channel::symbol("who"), Channel::symbol("goal"),
                                              Channel::symbol("act"), Channel::symbol("run"),
                                              Channel::number("size", {10})},
                                 .fields = {{"kind", {"size"}}},
                                 .zone = zone})) {}
  ~Log() { check_intact(store); }

  void add(Duration time, const char* act) {
    store.append(Event{midnight(1) + time}.set("act", act));
  }

  // Each episode's symbols, with - for a pause.
  std::vector<std::string> told(const EpisodeLayout& layout) {
    if (episodes.scripts().empty()) episodes.learn(layout);
    episodes.consolidate({.recipe = Recipe{.exact = true}});
    std::vector<std::string> all;
    for (const EpisodeInfo& info : episodes.list()) {
      std::string& text = all.emplace_back();
      for (const auto& step : episodes.reconstruct(info.id).steps)
        text += step.symbol.label.value_or("-");
    }
    return all;
  }

  Scratch scratch;
  Store store;
  Episodes episodes{store};
};

using Told = std::vector<std::string>;

TEST_CASE("days are local, also when the clocks change") {
  Log log("Europe/Berlin");
  const Time start = std::chrono::sys_days{2017y / 10 / 28} + 22h;
  log.add(start - midnight(1) - 1s, "a");
  log.add(start - midnight(1), "b");
  log.add(start - midnight(1) + 24h + 30min, "c");
  CHECK(log.told({.observed = "act"}) == Told{"a", "bc"});
  CHECK(log.episodes.list().at(1).span == Interval{start, start + 25h});
}

TEST_CASE_FIXTURE(Log, "a late event joins the episodes on both sides of a gap") {
  const EpisodeLayout layout{.observed = "act", .bound = Bound::gap, .gap = 1h};
  add(0h, "a");
  add(1h, "a");
  add(3h, "b");
  CHECK(told(layout) == Told{"a", "b"});
  episodes.pin(2);
  add(2h, "c");
  CHECK(told(layout) == Told{"acb"});
  CHECK(episodes.list().at(0).pinned);
}

TEST_CASE_FIXTURE(Log, "time between one event's end and the next is a pause") {
  store.append(Event{midnight(1), midnight(1) + 1h}.set("act", "a"));
  store.append(Event{midnight(1) + 2h, midnight(1) + 3h}.set("act", "a"));
  CHECK(told({.observed = "act"}) == Told{"a-a"});
  Watcher watcher = episodes.watch();
  CHECK(watcher.observe(all_of(store).at(0)).size() == 1);
  CHECK(watcher.observe(all_of(store).at(1)).size() == 2);
}

TEST_CASE_FIXTURE(Log, "an event resumes after those within it") {
  const auto add_span = [&](Duration from, Duration to, const char* act) {
    store.append(Event{midnight(1) + from, midnight(1) + to}.set("act", act));
  };
  add(-24h, "z");
  episodes.learn({.observed = "act"});
  add_span(8h, 18h, "a");
  add_span(10h, 14h, "b");
  add_span(11h, 12h, "c");
  add_span(19h, 22h, "d");
  add_span(20h, 21h, "e");
  CHECK(told({}) == Told{"z", "abcba-ded"});
  const auto spans_of = [&](const char* act) {
    std::vector<Interval> spans;
    for (const Event& mem : episodes.mems().select({.where = Cue{}.is("act", act)})) {
      spans.push_back({mem.time, mem.end.value_or(mem.time)});
    }
    return spans;
  };
  CHECK(spans_of("c") == std::vector{Interval{midnight(1) + 11h, midnight(1) + 12h}});
  CHECK(spans_of("a").at(1) == Interval{midnight(1) + 14h, midnight(1) + 18h});

  Watcher watcher = episodes.watch();
  std::string watched;
  for (const Event& event : all_of(store)) {
    for (const Outlook& outlook : watcher.observe(event)) watched += outlook.symbol.value_or("-");
  }
  CHECK(watched == "zabcba-de");

  CHECK(delete_events(store, {.ids = {2}, .preview = true}).mems == 2);
}

TEST_CASE_FIXTURE(Log, "dropping an episode does not join its neighbours") {
  const EpisodeLayout layout{.observed = "act", .bound = Bound::channel, .bound_channel = "run"};
  const auto add_in = [&](const char* run, Duration time, const char* act) {
    store.append(Event{midnight(1) + time}.set("act", act).set("run", run));
  };
  add_in("x", 0h, "a");
  add_in("x", 1h, "b");
  add_in("y", 1h, "c");
  add_in("y", 2h, "d");
  add_in("x", 3h, "e");
  add_in("x", 4h, "f");
  REQUIRE(told(layout) == Told{"ab", "cd", "ef"});
  episodes.consolidate({.interval = {midnight(1) + 1h, midnight(1) + 1h}, .drop_events = true});
  CHECK(episodes.consolidate().unchanged == 2);
  episodes.consolidate({.redo = true});
  CHECK(told(layout) == Told{"ab", "cd", "ef"});
  CHECK(episodes.learn(layout).episodes == 2);
}

TEST_CASE_FIXTURE(Log, "a script does not learn from the late events of a dropped day") {
  add(0h, "a");
  add(24h, "a");
  episodes.learn({.observed = "act"});
  episodes.consolidate({.interval = days(1, 1), .drop_events = true});
  add(1h, "b");
  CHECK(episodes.learn({.observed = "act"}).episodes == 1);
  CHECK_THROWS_WITH(episodes.learn({.observed = "act"}, {days(1, 1)}),
                    doctest::Contains("dropped"));
}

TEST_CASE_FIXTURE(Log, "an episode that its channel has not yet ended keeps its recent events") {
  store.append(Event{now() - 2h}.set("act", "a").set("run", "1"));
  store.append(Event{now() - 1h}.set("act", "b").set("run", "2"));
  store.append(Event{now() - 48h}.set("act", "c").set("run", "3").set("who", "gone"));
  episodes.learn(
      {.observed = "act", .actor = "who", .bound = Bound::channel, .bound_channel = "run"});
  CHECK(episodes.consolidate().added == 3);
  CHECK(episodes.consolidate({.drop_events = true}).unfinished == 1);
  REQUIRE(store.size() == 1);
  CHECK(all_of(store).at(0).label("act") == "b");
}

TEST_CASE_FIXTURE(Log, "a channel bounds episodes, and an instance parts repeats") {
  Time time = midnight(1);
  for (const char* run : {"1", "1", "2", "3"}) {
    store.append(Event{time += 1min}.set("act", "a").set("goal", "g").set("run", run));
  }
  SUBCASE("bound") {
    CHECK(
        told(
            {.observed = "act", .bound = Bound::channel, .bound_channel = "run", .merge = false}) ==
        Told{"aa", "a", "a"});
  }
  SUBCASE("instance") {
    CHECK(told({.observed = "act", .goals = {"goal"}, .instance = "run"}) == Told{"aaa"});
  }
}

TEST_CASE_FIXTURE(Log, "a strict routine resumes after something new") {
  for (int day = 0; day < 7; ++day) {
    add(day * 24h, "sleep");
    add(day * 24h + 8h, "work");
    add(day * 24h + 18h, "rest");
  }
  add(6 * 24h + 12h, "dentist");
  add(6 * 24h + 13h, "work");
  episodes.learn({.observed = "act"}, {days(1, 6)});
  episodes.consolidate({0, days(7, 7), Recipe{.budget = 0}});
  const auto truth =
      bench::timeline_of(all_of(store, days(7, 7)), {.observed = "act"}, midnight(8));
  CHECK(bench::seconds_right(truth, bench::timeline_of(episodes.reconstruct(1))) > 0.98 * 86'400);
}

TEST_CASE_FIXTURE(Log, "a field can be observed") {
  Time time = midnight(1);
  for (const double size : {1.0, 1.1, 9.0, 1.0}) store.append(Event{time += 1h}.set("size", size));
  CHECK(told({.observed = "kind"}) == Told{"010"});
  store.append(Event{time + 1h}.set("size", 5.0));
  CHECK(told({.observed = "kind"}) == Told{"0102"});
  CHECK(episodes.mems().recall(Cue{}.in_node("kind", 2)).at(0).event.time == time + 1h);
}

TEST_CASE_FIXTURE(Log, "an episode that is still going on is left for later") {
  add(0h, "a");
  store.append(Event{now()}.set("act", "b"));
  CHECK(episodes.learn({.observed = "act", .bound = Bound::gap, .gap = 1h}).episodes == 1);
  CHECK(episodes.consolidate({.drop_events = true}).unfinished == 1);
  CHECK(all_of(store).at(0).label("act") == "b");
}

TEST_CASE_FIXTURE(Log, "bad layouts are refused by cause") {
  using doctest::Contains;
  add(0h, "a");
  CHECK_THROWS_WITH(episodes.consolidate(), Contains("no script yet"));
  CHECK_THROWS_WITH(episodes.learn({.observed = "acts"}), Contains("'act'"));
  CHECK_THROWS_WITH(episodes.learn({.observed = "size"}), Contains("number channel"));
  CHECK_THROWS_WITH(episodes.learn({.observed = "act", .actor = "act"}), Contains("twice"));
  CHECK_THROWS_WITH(episodes.learn({.observed = "act", .bound = Bound::gap}), Contains("gap"));
  CHECK_THROWS_WITH(episodes.learn({.observed = "act", .goals = {"goal"}}), Contains("has a goal"));
  CHECK_THROWS_WITH(episodes.learn({.observed = "act"}, {days(2, 3)}), Contains("no episode"));
  CHECK_THROWS_WITH(episodes.learn({.observed = "act"}, {.max_states = 0}), Contains("1 to 32"));
  std::vector<Event> many(limits::episode_steps, Event{midnight(1)}.set("act", "a"));
  store.append(many);
  CHECK_THROWS_WITH(episodes.learn({.observed = "act", .merge = false}), Contains("50000 steps"));
  CHECK(episodes.scripts().empty());
}

Event random_event(std::mt19937_64& random, unsigned labels) {
  Event event{midnight(1) + static_cast<int>(random() % 96) * 45min};
  if (random() % 3 == 0)
    event.end = event.time + static_cast<int>(random() % 4) * 9h * (random() % 2 == 0);
  for (const char* channel : {"who", "goal", "act", "run"}) {
    if (random() % 8 != 0) event.set(channel, std::to_string(random() % labels));
  }
  return event;
}

TEST_CASE("random histories keep every event in one episode, and every episode whole") {
  for (unsigned seed = 0; seed < (long_tests() ? 1000 : 24); ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    Log log;
    EpisodeLayout layout{.observed = "act", .actor = "who", .merge = random() % 2 == 0};
    if (seed % 2 == 0) layout.goals = {"goal"};
    layout.bound = static_cast<Bound>(seed % 3);
    if (layout.bound == Bound::gap) layout.gap = 5h;
    if (layout.bound == Bound::channel) layout.bound_channel = "run";
    std::uint64_t taking_part = 0;
    for (unsigned round = 0; round < 4; ++round) {
      std::vector<Event> events(30);
      for (Event& event : events) {
        event = random_event(random, 2 + round / 2);
        taking_part += event.has("act") || (seed % 2 == 0 && event.has("goal"));
      }
      log.store.append(events);
      if (round % 2 == 0) log.episodes.learn(layout, {.max_states = 2});
      const Recipe recipe{.rule = static_cast<Recipe::Rule>(random() % 2),
                          .budget = static_cast<std::uint32_t>(random() % 5),
                          .exact = random() % 3 == 0};
      log.episodes.consolidate({0, days(2, 2), recipe, false, random() % 2 == 0});
      log.episodes.consolidate({.recipe = recipe});
      const auto again = log.episodes.consolidate();
      CHECK(again.added + again.replaced == 0);
      std::uint64_t covered = 0;
      for (const EpisodeInfo& info : log.episodes.list()) {
        covered += info.events;
        Time reached = info.span.from;
        for (const auto& step : log.episodes.reconstruct(info.id, {{}, round == 1}).steps) {
          REQUIRE(step.from == reached);
          REQUIRE(step.to >= step.from);
          REQUIRE(step.symbol.probability > 0);
          REQUIRE(step.symbol.probability < 1 + 1e-6);
          reached = step.to;
        }
        REQUIRE(reached == info.span.to);
      }
      REQUIRE(covered == taking_part);
      log.episodes.forget({midnight(20)});
    }
  }
}

}  // namespace
}  // namespace stemdb::testing
