// Goals that are events of their own, and episodes that end with their top goal.
#include "stemdb/upkeep.h"
#include "tests/episodes/diary.h"

namespace stemdb::testing {
namespace {

TEST_CASE_FIXTURE(Diary, "goals that are events of their own hold over what is observed") {
  const auto add_goal = [&](const char* level, Duration from, std::optional<Duration> to,
                            const char* goal) {
    store.append(event(1, from, to).set(level, goal));
  };
  add(1, 8h, {}, "tap");
  add_goal("top", 8h, 14h, "home");
  add_goal("goal", 8h, 10h - 1s, "wash");
  add(1, 9h, {}, "towel");
  add_goal("goal", 10h, 13h, "cook");
  add(1, 11h, 12h, "stove");
  add_goal("goal", 20h, {}, "read");
  add(1, 21h, {}, "lamp");
  add_goal("goal", 23h, 31h, "sleep");
  add(2, 2h, 3h, "bed");
  episodes.learn({.observed = "act", .goals = {"top", "goal"}});
  episodes.consolidate({.recipe = faithful});
  CHECK(told(1) ==
        "8:home/wash/tap 9:home/wash/towel 10:home/cook/towel 11:home/cook/stove 12:home/cook/- "
        "13:home/-/- 14:-/-/- 20:-/read/- 21:-/read/lamp 23:-/sleep/lamp");
  CHECK(told(2) == "0:-/sleep/- 2:-/sleep/bed 3:-/sleep/-");
}

TEST_CASE_FIXTURE(Month, "goals apart teach what goals on each event do") {
  Store apart = Store::in_memory(Home::schema());
  const std::vector<Event> events = all_of(store);
  Writer writer = apart.write();
  for (std::size_t i = 0; i < events.size(); ++i) {
    writer.append(Event{events[i].time}.set("action", events[i].label("action")));
    for (const std::string& level : Home::layout().goals) {
      const std::string& goal = events[i].label(level);
      if (i > 0 && events[i - 1].label(level) == goal) continue;
      const auto next = std::find_if(events.begin() + i, events.end(),
                                     [&](const Event& each) { return each.label(level) != goal; });
      writer.append(
          Event{events[i].time, next == events.end() ? midnight(27) : next->time}.set(level, goal));
    }
  }
  writer.commit();
  Episodes others{apart};
  const ScriptInfo script = others.learn(Home::layout(), {.interval = days(1, 20)});
  CHECK(script.steps == episodes.scripts().at(0).steps);
  others.consolidate({0, days(22, 22), Recipe{.exact = true}});
  CHECK(bench::same_steps(truth(22), bench::timeline_of(others.reconstruct(1))));

  const auto watched = [](const Store& from) {
    std::vector<double> surprises;
    Watcher watcher = Episodes{from}.watch();
    for (const Event& event : all_of(from, days(21, 21))) {
      for (const Outlook& outlook : watcher.observe(event)) surprises.push_back(outlook.surprise);
    }
    return surprises;
  };
  CHECK(watched(apart) == watched(store));
}

TEST_CASE_FIXTURE(Diary, "goals that no observed event shares an actor with are refused") {
  store.append(event(1, 8h, 9h).set("goal", "wash").set("who", "ann"));
  add(1, 8h + 5min, {}, "tap");
  CHECK_THROWS_WITH(episodes.learn({.observed = "act", .goals = {"goal"}, .actor = "who"}),
                    doctest::Contains("the same 'who'"));
  CHECK_THROWS_WITH(episodes.learn({.observed = "act", .bound = EpisodeLayout::Bound::goal}),
                    doctest::Contains("need a goal channel"));
}

TEST_CASE("a script cuts a bare stream where the top goal ends, however it arrives") {
  Store store = Store::in_memory(Home::schema());
  Home home;
  for (int day = 1; day <= 10; ++day) store.append(home.day(midnight(day)));
  EpisodeLayout layout = Home::layout();
  layout.bound = EpisodeLayout::Bound::goal;
  Episodes episodes{store};
  CHECK(episodes.learn(layout).episodes == 41);

  std::vector<Time> starts;
  std::string part;
  for (int day = 11; day <= 70; ++day) {  // Enough for several stretches.
    std::vector<Event> bare;
    for (const Event& event : home.day(midnight(day))) {
      if (std::exchange(part, event.label("part")) != part) starts.push_back(event.time);
      bare.push_back(Event{event.time}.set("action", event.label("action")));
    }
    store.append(bare);
    if (day % 25 == 0)
      episodes.consolidate({.recipe = Recipe{.budget = 0}, .drop_events = day == 25});
  }
  episodes.consolidate({.recipe = Recipe{.budget = 0}});
  std::vector<Time> found;
  for (const EpisodeInfo& info : episodes.list({{midnight(11)}})) {
    found.push_back(info.span.from);
    CHECK(info.guessed_goals);
  }
  // Dropping took the night of the 25th, so its rest is an episode of its own.
  std::erase(found, midnight(26));
  CHECK(found == starts);
  CHECK(episodes.consolidate().added == 0);
  check_intact(store);
}

TEST_CASE_FIXTURE(Diary, "a top goal that is interrupted has not finished") {
  store.append(event(1, 8h, 12h).set("goal", "cook"));
  store.append(event(1, 9h, 10h).set("goal", "phone"));
  store.append(event(2, 8h, 9h).set("goal", "phone"));
  for (const Duration time : {8h, 9h, 11h, 32h})
    add(1, time, time + 1h, time == 9h ? "bell" : "pan");
  episodes.learn({.observed = "act", .goals = {"goal"}, .bound = EpisodeLayout::Bound::goal});
  CHECK(episodes.consolidate({.recipe = faithful}).added == 2);
  CHECK(told(1) == "8:cook/pan 9:phone/bell 10:cook/- 11:cook/pan");
}

TEST_CASE_FIXTURE(Diary, "a goal that has been erased is never kept as a guess") {
  for (const Duration time : {8h, 9h})
    store.append(event(1, time, {})
                     .set("goal", time == 8h ? "secret" : "walk")
                     .set("act", time == 8h ? "a" : "b"));
  add(2, 8h, {}, "a");
  add(2, 20h, {}, "b");
  episodes.learn({.observed = "act", .goals = {"goal"}}, {.clock = false});
  delete_events(store, {.selection = Selection{.where = Cue{}.is("goal", "secret")}});
  episodes.consolidate({.recipe = Recipe{.budget = 10}});
  CHECK(on(2).guessed_goals);
  check_intact(store);
}

TEST_CASE_FIXTURE(Diary, "a top goal that follows itself is two episodes") {
  Duration time{};
  const auto add_plan = [&](const char* run) {
    for (const auto& [goal, act] : {std::pair{"get", "walk"}, {"get", "grab"}, {"put", "drop"}}) {
      Event step = event(1, time += 1min, {}).set("act", act);
      if (run != nullptr) step.set("top", "fetch").set("goal", goal).set("who", run);
      store.append(step);
    }
  };
  for (const char* run : {"1", "2", "3", "4"}) add_plan(run);
  episodes.learn({.observed = "act",
                  .goals = {"top", "goal"},
                  .bound = EpisodeLayout::Bound::goal,
                  .bound_channel = "who"});
  const Time bare = midnight(1) + time + 1min;
  for (int plan = 0; plan < 3; ++plan) add_plan(nullptr);
  CHECK(episodes.consolidate({.interval = {bare}}).added == 3);
  Watcher watcher = episodes.watch();
  std::string starts;
  for (const Event& each : all_of(store, {bare}))
    starts += watcher.observe(each).at(0).new_episode ? "|" : ".";
  CHECK(starts == "|..|..|..");
}

}  // namespace
}  // namespace stemdb::testing
