// What comes next and when, and the clock between events.
#include <random>

#include "tests/episodes/diary.h"

namespace stemdb::testing {
namespace {

TEST_CASE_FIXTURE(Diary, "the next step is a real one, also across pauses and midnight") {
  Duration pause{};
  SUBCASE("back to back") {}
  SUBCASE("with pauses") { pause = 20min; }
  const std::vector<const char*> acts{"wash", "work", "eat", "work", "sleep"};
  for (int day = 1; day <= 14; ++day) {
    for (int step = 0; step < 5; ++step) {
      add(day, 6h + step * 4h, 6h + (step == 4 ? 24h : (step + 1) * 4h) - pause, acts[step]);
    }
  }
  episodes.learn({.observed = "act"}, {days(1, 10)});
  Watcher watcher = episodes.watch();
  std::vector<Outlook> outlooks;
  for (const Event& event : all_of(store, {midnight(11) + 7h})) {
    std::ranges::copy(watcher.observe(event), std::back_inserter(outlooks));
  }
  for (auto now = outlooks.begin(); now + 2 < outlooks.end(); ++now) {
    const Outlook& next = now[1].symbol ? now[1] : now[2];
    CHECK(now->next.label == next.symbol);
    CHECK(now->next_time == next.time);
  }
}

TEST_CASE_FIXTURE(Diary, "a stay that goes on too long raises an alarm while it lasts") {
  add_usual_days(1, 20);
  episodes.learn({.observed = "act"});
  Watcher watcher = episodes.watch();
  CHECK(watcher.advance(midnight(21)).empty());
  const auto at = [&](Duration time) { return watcher.advance(midnight(21) + time).at(0); };
  watcher.observe(event(20, 22h + 30min, {}).set("act", "sleep"));
  watcher.observe(event(21, 0h, {}).set("act", "sleep"));
  CHECK_FALSE(at(7h + 15min).alarm);
  CHECK(at(11h).reason.starts_with("sleep has lasted 13 h; usually "));
  CHECK(at(11h).since == midnight(20) + 22h + 30min);

  // The event comes after the clock has passed it.
  watcher.observe(event(21, 7h, {}).set("act", "toilet"));
  CHECK_FALSE(at(7h + 25min).alarm);
  CHECK(at(8h + 15min).alarm);
  CHECK(at(9h).overdue > at(8h).overdue);
  CHECK(at(9h).next_time == at(9h).time);
  CHECK(watcher.advance(midnight(100)).empty());

  watcher.observe(event(21, 12h, 12h + 30min).set("act", "lunch"));
  CHECK(at(12h + 10min).symbol == "lunch");
  CHECK_FALSE(at(13h).alarm);
  CHECK(at(23h + 30min).reason == "nothing has happened for 11 h");
}

TEST_CASE_FIXTURE(Diary,
                  "the usual end of an episode raises no alarm, and a stall within it does") {
  bool has_ends = true;
  SUBCASE("with ends") {}
  SUBCASE("without") { has_ends = false; }
  const auto step = [&](int run, int index) {
    const Duration from = run * 1min + index * 300ms;
    return event(1, from, has_ends ? std::optional{from + 300ms} : std::nullopt)
        .set("act", std::array{"go", "lift", "home"}.at(index));
  };
  for (int i = 0; i < 150; ++i) store.append(step(i / 3, i % 3));
  episodes.learn({.observed = "act", .bound = EpisodeLayout::Bound::gap, .gap = 20s});
  Watcher watcher = episodes.watch();
  for (const int index : {0, 1, 2}) {
    watcher.observe(step(60, index));
    CHECK(watcher.advance(midnight(1) + 1h + 15s).at(0).alarm == (index < 2));
  }
}

TEST_CASE_FIXTURE(Diary, "days away and the ends of jobs do not mute an alarm") {
  for (int day = 1; day <= 60; ++day) {
    if (day % 15 != 0) add_usual_days(day, day);
  }
  EpisodeLayout layout{.observed = "act"};
  SUBCASE("days") {}
  SUBCASE("jobs") {
    layout = {.observed = "act", .bound = EpisodeLayout::Bound::channel, .bound_channel = "act"};
  }
  episodes.learn(layout);
  Watcher watcher = episodes.watch();
  watcher.observe(event(70, 22h + 30min, {}).set("act", "sleep"));
  CHECK(watcher.advance(midnight(72)).at(0).alarm);
}

TEST_CASE_FIXTURE(Diary, "what happens every week is no outlier") {
  for (int day = 1; day <= 28; ++day) {
    add(day, 9h, day % 7 == 0 ? 14h : 10h, "walk");
    add(day, 15h, 16h, "tea");
  }
  episodes.learn({.observed = "act"});
  Watcher watcher = episodes.watch();
  watcher.observe(event(35, 9h, {}).set("act", "walk"));
  CHECK_FALSE(watcher.advance(midnight(35) + 14h).at(0).alarm);
}

TEST_CASE_FIXTURE(Diary, "rarer false alarms make for later ones") {
  add_usual_days(1, 20);
  episodes.learn({.observed = "act"});
  const auto delay = [&](Duration false_alarms) {
    Watcher watcher = episodes.watch(0, false_alarms);
    watcher.observe(event(21, 7h, {}).set("act", "toilet"));
    int minutes = 0;
    while (!watcher.advance(midnight(21) + 7h + minutes * 1min).at(0).alarm) ++minutes;
    return minutes;
  };
  CHECK(delay(24h) < delay(7 * 24h));
  CHECK(delay(7 * 24h) < delay(70 * 24h));
  CHECK_THROWS_WITH(delay(0h), doctest::Contains("above 0"));
}

TEST_CASE_FIXTURE(Diary, "belief moves on in a silence, and looking ahead changes no answer") {
  // The door sounds at any hour on the way to either goal, and only the bed's hours tell them
  // apart.
  std::mt19937_64 random(1);
  for (int day = 1; day <= 22; ++day) {
    for (int hour = 0; hour < 24; ++hour) {
      const char* goal = hour < 7 ? "rest" : hour < 16 ? "out" : "home";
      const char* act = hour < 16 ? "door" : random() % 2 == 0 ? "tap" : "lamp";
      store.append(event(day, hour * 1h, {}).set("goal", goal).set("act", act));
    }
  }
  episodes.learn({.observed = "act", .goals = {"goal"}}, {days(1, 20)});
  Watcher asked = episodes.watch();
  Watcher unasked = episodes.watch();
  const auto figures = [](const std::vector<Outlook>& outlooks) {
    std::vector<double> all;
    for (const Outlook& each : outlooks) {
      all.insert(all.end(), {each.goals[0].goal.probability, each.surprise, each.overdue,
                             each.next.probability});
    }
    return all;
  };
  for (const Event& each : all_of(store, days(21, 22))) {
    CHECK(figures(asked.observe(each)) == figures(unasked.observe(each)));
    for (int look = 0; look < 3; ++look)
      asked.advance(each.time + static_cast<int>(random() % 9000) * 1s);
    Watcher fresh = episodes.watch();
    for (const Event& earlier : all_of(store, {midnight(21), each.time})) fresh.observe(earlier);
    CHECK(figures(asked.advance(each.time + 30min)) == figures(fresh.advance(each.time + 30min)));
  }
  asked.observe(event(23, 0h, {}).set("act", "door"));
  CHECK(asked.advance(midnight(23) + 3h).at(0).goals[0].goal.label == "rest");
  CHECK(asked.advance(midnight(23) + 12h).at(0).goals[0].goal.label == "out");
}

}  // namespace
}  // namespace stemdb::testing
