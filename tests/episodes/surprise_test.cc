// Which episodes are surprising, and the reasons that they give.
#include <set>

#include "engine/episodes/habits/spread.h"
#include "stemdb/upkeep.h"
#include "tests/episodes/diary.h"

namespace stemdb::testing {
namespace {

std::set<std::string> texts_of(const EpisodeInfo& episode) {
  std::set<std::string> texts;
  for (const Reason& reason : episode.reasons) texts.insert(reason.text);
  return texts;
}

// The 23rd is spent in bed and the 24th on the toilet. The 25th is silent, and the 27th has no
// lunch.
struct OddDays : Diary {
  OddDays() {
    add_usual_days(1, 22);
    add(23, 0h, 24h, "sleep");
    add(24, 0h, 7h, "sleep");
    add(24, 7h, 24h, "toilet");
    add_usual_days(26, 30);
    add(26, 19h, 19h + 5min, "toilet");
    delete_events(store, {.selection = Selection{days(27, 27), Cue{}.is("act", "lunch")}});
    add(27, 12h, 13h, "tv");
  }
};

TEST_CASE_FIXTURE(OddDays,
                  "days that are wrong outrank one more visit, with any number of states") {
  for (const std::size_t states : {1, 8, 16}) {
    episodes.learn({.observed = "act"}, {.interval = days(1, 20), .max_states = states});
    episodes.consolidate({.redo = true});
    for (const int day : {23, 24, 25}) CHECK(on(day).surprise > 2 * on(26).surprise);
    for (const int day : {21, 22, 28, 29, 30}) {
      CHECK(on(day).surprise < on(27).surprise / 2);
      CHECK(on(day).reasons.empty());
    }
  }
  CHECK(on(24).reasons.at(0).text == "toilet lasted 17 h; usually 11 to 29 min");
  CHECK(on(24).reasons.at(0).span == Interval{midnight(24) + 7h, midnight(25)});
  CHECK(on(23).reasons.at(0).text == "sleep lasted 24 h from midnight; usually 7.2 h");
  CHECK(texts_of(on(23)).contains("no breakfast"));
  CHECK(texts_of(on(27)).contains("no lunch"));
}

TEST_CASE_FIXTURE(OddDays, "odd days that were learned from stay odd, and still raise alarms") {
  episodes.learn({.observed = "act"});
  episodes.consolidate();
  for (const int day : {23, 24, 25}) CHECK(on(day).surprise > 2 * on(26).surprise);
  CHECK(on(23).reasons.at(0).text.starts_with("sleep lasted 24 h"));
  Watcher watcher = episodes.watch();
  watcher.observe(event(31, 7h, {}).set("act", "toilet"));
  CHECK(watcher.advance(midnight(31) + 8h + 30min).at(0).alarm);
}

TEST_CASE_FIXTURE(Diary, "without merging, a single sensor that falls quiet is noticed") {
  for (int day = 1; day <= 22; ++day) {
    for (int hour = 8; hour <= (day == 21 ? 10 : 17); ++hour) add(day, hour * 1h, {}, "motion");
  }
  episodes.learn({.observed = "act", .merge = false}, {days(1, 20)});
  episodes.consolidate();
  CHECK(episodes.list({.order = EpisodeQuery::Order::surprise}).at(0).id == on(21).id);
  CHECK(on(21).reasons.at(0).text == "motion came only 3 times; usually 10");
}

TEST_CASE_FIXTURE(Diary, "a day may start with the label that the day before ended with") {
  for (int day = 1; day <= 30; ++day) {
    add(day, 7h, {}, "pill");
    add(day, 8h, {}, "eat");
    add(day, 20h, {}, "pill");
  }
  for (const bool merge : {true, false}) {
    episodes.learn({.observed = "act", .merge = merge}, {days(1, 20)});
    episodes.consolidate();
    for (const EpisodeInfo& episode : episodes.list()) CHECK(episode.surprise < 1);
  }
}

TEST_CASE_FIXTURE(Diary, "the ends of a log are no surprise until it goes on") {
  add(1, 20h, 22h + 30min, "tv");
  add(1, 22h + 30min, 24h, "sleep");
  add_usual_days(2, 20);
  add(21, 0h, {}, "sleep");
  episodes.learn({.observed = "act"}, {days(2, 20)});
  episodes.consolidate();
  CHECK(on(1).reasons.empty());
  CHECK(on(21).reasons.empty());
  add_usual_days(22, 22);
  CHECK(episodes.consolidate().unchanged == 21);
  CHECK(episodes.list({.order = EpisodeQuery::Order::surprise}).at(0).id == on(21).id);
}

TEST_CASE_FIXTURE(Diary, "a day that stops is told as a silence") {
  add_usual_days(1, 20);
  add(21, 0h, 7h, "sleep");
  add_usual_days(22, 22);
  episodes.learn({.observed = "act"}, {days(1, 20)});
  episodes.consolidate();
  CHECK(on(21).reasons.at(0).text == "nothing happened from 07:00 to 24:00");
}

TEST_CASE_FIXTURE(Diary, "silent days that are usual surprise less than one that is not") {
  for (int week = 0; week < 4; ++week) {
    who = "office";
    add_usual_days(7 * week + 1, 7 * week + 5);
  }
  who = "home";
  add_usual_days(1, 26);
  for (const char* name : {"home", "office"}) {
    who = name;
    add_usual_days(28, 28);
  }
  episodes.learn({.observed = "act", .actor = "who"}, {days(1, 26)});
  episodes.consolidate();
  const double usual = on(27).surprise;
  who = "home";
  CHECK(on(27).surprise > 20 * usual);
}

TEST_CASE_FIXTURE(Diary, "fragments rank below an episode with a step that went wrong") {
  const std::vector<const char*> round{"undock", "drive",  "lift", "carry",
                                       "drop",   "return", "dock"};
  const auto add_round = [&](int day, std::size_t first, std::size_t end, Duration lifting) {
    Duration time{};
    for (std::size_t step = first; step < end; ++step) {
      const Duration length = step == 2 ? lifting : 60s + day % 5 * 3s;
      add(day, time, time + length, round[step]);
      time += length;
    }
  };
  for (int day = 1; day <= 20; ++day) add_round(day, 0, 7, 30s + day % 4 * 2s);
  for (int step = 0; step < 7; ++step) add_round(21 + step, step, step + 1, 30s);
  add_round(28, 0, 7, 10min);
  episodes.learn({.observed = "act", .bound = EpisodeLayout::Bound::gap, .gap = 1h}, {days(1, 20)});
  episodes.consolidate();
  const auto ranked = episodes.list({.order = EpisodeQuery::Order::surprise});
  CHECK(ranked.at(0).reasons.at(0).text == "lift lasted 10 min; usually 30 to 36 s");
  CHECK(ranked.at(1).surprise < ranked.at(0).surprise / 2);
}

TEST_CASE_FIXTURE(OddDays, "reasons go with what they tell of") {
  episodes.learn({.observed = "act"}, {days(1, 20)});
  episodes.consolidate({0, days(24, 24)});
  const auto tells_of_toilet = [&] {
    return std::ranges::count(on(24).reasons, std::optional<std::string>{"toilet"},
                              &Reason::label) > 0;
  };
  REQUIRE(tells_of_toilet());
  const Deletion toilet{.selection = Selection{days(24, 24), Cue{}.is("act", "toilet")}};
  SUBCASE("deleted") { delete_events(store, toilet); }
  SUBCASE("deleted after dropping, without a mem") {
    episodes.consolidate({0, days(24, 24), Recipe{.budget = 0}, false, true});
    REQUIRE(tells_of_toilet());
    delete_events(store, toilet);
  }
  SUBCASE("forgotten, without a mem") {
    episodes.consolidate({0, days(24, 24), Recipe{.budget = 0}});
    CHECK(episodes.forget({latest_time}).reasons == 5);
    episodes.consolidate();
  }
  SUBCASE("forgotten") {
    episodes.forget({latest_time});
    episodes.consolidate();
  }
  CHECK_FALSE(tells_of_toilet());
}

TEST_CASE("a spread's tails fall from its samples, and never rise") {
  using engine::episodes::Spread;
  std::vector<storage::Sample> samples;
  for (int amount = 1; amount <= 20; ++amount) samples.push_back({10.0F * amount, 1});
  const Spread spread = Spread{0}.add(samples);
  CHECK(spread.quantile(0.5) == 100);
  CHECK(spread.quantile(0.5, 160) == 180);
  CHECK(spread.chance_above(100) == doctest::Approx(11.5 / 20.5));
  // u = 170, E = 60.
  CHECK(spread.chance_above(281) == doctest::Approx(4.5 / 20.5 / 32));
  for (int amount = 0; amount < 400; ++amount) {
    CHECK(spread.chance_above(amount + 1) <= spread.chance_above(amount));
    CHECK(spread.chance_below(amount + 1) >= spread.chance_below(amount));
  }
  CHECK(Spread{0}.chance_above(1e9) == 1);
}

}  // namespace
}  // namespace stemdb::testing
