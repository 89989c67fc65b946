// Events that cross midnight, and days without events.
#include <random>

#include "stemdb/upkeep.h"
#include "tests/episodes/diary.h"

namespace stemdb::testing {
namespace {

struct Nights : Diary {
  Nights() {
    for (int day = 1; day <= 7; ++day) {
      add(day, 8h, 23h, "awake");
      add(day, 23h, 32h, "sleep");
    }
    add(5, 3h, 4h, "toilet");
    episodes.learn({.observed = "act"});
  }
};

TEST_CASE_FIXTURE(Nights, "an event that crosses midnight resumes after an interruption") {
  const std::string night = "0:sleep 3:toilet 4:sleep 8:awake 23:sleep";
  SUBCASE("with all days") { episodes.consolidate({.recipe = faithful}); }
  SUBCASE("with that day alone") { episodes.consolidate({0, days(5, 5), faithful}); }
  SUBCASE("after the days before were dropped") {
    CHECK(episodes.consolidate({0, days(1, 4), faithful, false, true}).drop.events == 7);
    episodes.consolidate({0, days(5, 5), faithful});
  }
  CHECK(told(5) == night);
  CHECK(on(5).events == 3);
  CHECK(on(5).span == Interval{midnight(5), midnight(6)});

  Watcher watcher = episodes.watch();
  std::string watched;
  for (const Event& event : all_of(store, {midnight(5), midnight(5) + 9h})) {
    for (const Outlook& outlook : watcher.observe(event))
      watched += outlook.symbol.value_or("-") + " ";
  }
  CHECK(watched == "sleep toilet sleep awake ");
}

TEST_CASE_FIXTURE(Nights, "an event goes with the last of its days to be dropped, in any order") {
  for (const int day : {5, 3, 4, 8, 1, 2, 7, 6}) {
    CHECK(store.size() > 0);
    episodes.consolidate({0, days(day, day), faithful, false, true});
  }
  CHECK(store.size() == 0);
  CHECK(told(4) == "0:sleep 8:awake 23:sleep");
  CHECK(told(8) == "0:sleep");
  CHECK(episodes.consolidate().added == 0);
}

TEST_CASE_FIXTURE(Nights, "a change to an event reaches the day that it lasts into") {
  episodes.consolidate({.recipe = faithful});
  const EventId id = store.append(event(2, 22h, 26h).set("act", "party")).id;
  CHECK(episodes.consolidate().replaced == 2);
  store.append(event(2, 23h + 30min, 26h).set("act", "taxi"));
  CHECK(episodes.consolidate().replaced == 2);
  CHECK(told(3) == "0:taxi 2:sleep 8:awake 23:sleep");
  delete_events(store, {.ids = {id, id + 1}});
  CHECK(episodes.mems().select({.where = Cue{}.is("act", "taxi")}).next() == std::nullopt);
  CHECK(episodes.consolidate().replaced == 2);
  CHECK(told(3) == "0:sleep 8:awake 23:sleep");
}

TEST_CASE_FIXTURE(Nights, "deleting a dropped event reaches every day that it lasted through") {
  store.append(event(2, 23h + 30min, 54h).set("act", "clinic").set("who", "eve"));
  episodes.consolidate({.recipe = faithful, .drop_events = true});
  REQUIRE(told(3).starts_with("0:clinic"));
  delete_events(store, {.selection = Selection{.where = Cue{}.is("who", "eve")}});
  for (const Event& mem : all_of(episodes.mems())) CHECK(mem.label("act") != "clinic");
  for (const EpisodeInfo& info : episodes.list()) {
    for (const Reason& reason : info.reasons) CHECK(reason.label != "clinic");
  }
}

TEST_CASE_FIXTURE(Diary,
                  "the days within a dropped event go with it, and a late one lacks nothing") {
  add_usual_days(1, 10);
  add(11, 8h, 80h, "clinic");
  add(14, 9h, 10h, "tv");
  episodes.learn({.observed = "act"}, {days(1, 10)});
  episodes.consolidate({.drop_events = true});
  delete_events(store, {.selection = Selection{.where = Cue{}.is("act", "clinic")}});
  CHECK(episodes.list({days(12, 13)}).empty());
  add(5, 20h, 21h, "tv");
  CHECK(episodes.consolidate({.interval = days(5, 5)}).added == 1);
  for (const EpisodeInfo& info : episodes.list({days(5, 5)})) CHECK(info.reasons.empty());
}

TEST_CASE_FIXTURE(Nights, "a late event that lasts into a dropped day is kept") {
  episodes.consolidate({0, days(3, 3), faithful, false, true});
  const EventId id = store.append(event(2, 23h + 30min, 30h).set("act", "late")).id;
  episodes.consolidate({.drop_events = true});
  CHECK(store.size() == 1);
  CHECK(store.get(id));
}

TEST_CASE_FIXTURE(Diary, "the days away of an occasional visitor are no episodes") {
  for (int week = 0; week < 5; ++week) add(7 * week + 1, 9h, 11h, "clean");
  episodes.learn({.observed = "act"});
  CHECK(episodes.consolidate().added == 5);
  Watcher watcher = episodes.watch();
  watcher.observe(event(36, 9h, 11h).set("act", "clean"));
  CHECK_FALSE(watcher.advance(midnight(40)).at(0).alarm);
}

TEST_CASE_FIXTURE(Diary, "silent days go once no history is around them") {
  add_usual_days(1, 3);
  const EventId last = store.append(event(7, 9h, 10h).set("act", "tv")).id;
  episodes.learn({.observed = "act"}, {days(1, 3)});
  CHECK(episodes.consolidate().added == 7);
  episodes.pin(on(5).id);
  delete_events(store, {.ids = {last}});
  episodes.consolidate();
  CHECK(episodes.list().size() == 3 + 1);
}

TEST_CASE_FIXTURE(Diary, "a day without events is an episode only inside a history") {
  add_usual_days(1, 10);
  add_usual_days(13, 13);
  add_usual_days(14 + limits::silent_days, 14 + limits::silent_days);
  add_usual_days(16 + 2 * limits::silent_days, 16 + 2 * limits::silent_days);
  episodes.learn({.observed = "act"}, {days(1, 10)});
  CHECK(episodes.consolidate({0, days(11, 11), Recipe{.budget = 0}}).added == 1);
  CHECK(told(11) == "0:-");
  CHECK(on(11).events == 0);
  CHECK(on(11).reasons.at(0).text == "nothing happened all day");
  episodes.consolidate({.drop_events = true});
  CHECK(episodes.list().size() == 13 + 2 + limits::silent_days);
  CHECK(episodes.consolidate().unchanged == 2 + limits::silent_days);

  const EpisodeId id = on(12).id;
  add(12, 9h, 10h, "tv");
  CHECK(episodes.consolidate().replaced == 1);
  CHECK(on(12).id == id);
  CHECK(on(12).events == 1);
}

TEST_CASE_FIXTURE(Diary, "an event without a foreseeable end makes a bounded number of days") {
  store.append(Event{midnight(1), latest_time}.set("act", "employed"));
  episodes.learn({.observed = "act"});
  CHECK(episodes.consolidate({.drop_events = true}).added == limits::carried_days + 1);
  CHECK(store.size() == 1);
}

TEST_CASE_FIXTURE(Diary, "silent days go with their actor or their time, and not otherwise") {
  for (const char* name : {"ann", "eve"}) {
    who = name;
    add_usual_days(1, 3);
    add_usual_days(6, 6);
  }
  episodes.learn({.observed = "act", .actor = "who"});
  episodes.consolidate();
  delete_events(store, {.selection = Selection{.where = Cue{}.is("act", "lunch")}});
  CHECK(episodes.list().size() == 12);
  Deletion eve{.selection = Selection{.where = Cue{}.is("who", "eve")}};
  SUBCASE("by a selection") {}
  SUBCASE("by ids") { eve = {.ids = store.select(*eve.selection).next_batch(100).ids}; }
  CHECK(delete_events(store, eve).episodes == 6);
  CHECK(episodes.list({.actor = "ann"}).size() == 6);
  CHECK(delete_events(store, {.selection = Selection{days(5, 5)}}).episodes == 1);
}

TEST_CASE("random nested events are recalled hour by hour, whatever is dropped when") {
  for (unsigned seed = 0; seed < (long_tests() ? 500 : 20); ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    Diary diary;
    std::vector<std::string> truth(24 * 12, "-");  // The event that started last has the hour.
    for (int hour = 0; hour < 24 * 8; hour += 1 + random() % 30) {
      const int length = 1 + random() % (random() % 3 == 0 ? 60 : 6);
      const std::string act(1, 'a' + random() % 4);
      diary.add(1, hour * 1h, (hour + length) * 1h, act.c_str());
      std::fill_n(truth.begin() + hour, length, act);
    }
    diary.episodes.learn({.observed = "act"}, {.max_states = 2});
    for (int round = 0; round < 4; ++round) {
      const int day = 1 + random() % 9;
      diary.episodes.consolidate({0, days(day, day), Diary::faithful, false, true});
    }
    diary.episodes.consolidate({.recipe = Diary::faithful, .drop_events = true});
    CHECK(diary.store.size() == 0);
    std::vector<std::string> recalled(truth.size(), "-");
    for (const EpisodeInfo& info : diary.episodes.list()) {
      for (const RecalledStep& step : diary.episodes.reconstruct(info.id).steps) {
        std::fill_n(recalled.begin() + (step.from - midnight(1)) / 1h, (step.to - step.from) / 1h,
                    step.symbol.label.value_or("-"));
      }
    }
    CHECK(recalled == truth);
  }
}

}  // namespace
}  // namespace stemdb::testing
