// What scripts learn, and what comes back from mems.
#include <set>
#include <utility>

#include "bench/episodes/reliability.h"
#include "tests/episodes/month.h"

namespace stemdb::testing {
namespace {

using Source = Recalled::Source;

TEST_CASE_FIXTURE(Month, "exact mode recalls every step by either rule, and times to a tolerance") {
  for (const auto rule : {Recipe::Rule::describe, Recipe::Rule::surprise}) {
    episodes.consolidate({0, days(19, 26), Recipe{.rule = rule, .exact = true, .tolerance = 2min}});
    for (int day = 19; day <= 26; ++day) {
      const auto real = truth(day), believed = recalled(day);
      REQUIRE(bench::same_steps(real, believed));
      CHECK(on(day).exact);
      for (std::size_t i = 0; i < real.size(); ++i) {
        CHECK(std::chrono::abs(real[i].from - believed[i].from) <= 2min);
      }
    }
    CHECK(on(21).mems < on(21).steps / 4);
  }
}

TEST_CASE_FIXTURE(Month, "hidden automata beat the flat model") {
  const auto flat = episodes.learn(Home::layout(), {.interval = days(1, 20), .max_states = 1});
  const auto cost = [&](ScriptVersion script, int day) {
    double nats = 0;
    Watcher watcher = episodes.watch(script);
    for (const Event& event : all_of(store, days(day, day))) {
      for (const Outlook& outlook : watcher.observe(event)) nats += outlook.surprise;
    }
    return nats;
  };
  for (const int day : {21, 23, 25}) {
    episodes.consolidate({1, days(day, day), Recipe{.exact = true}});
    const EpisodeInfo hidden = on(day);
    episodes.consolidate({flat.version, days(day, day), Recipe{.exact = true}, true});
    CHECK(cost(1, day) < cost(flat.version, day) / 2);
    CHECK(hidden.mems < on(day).mems / 2);
  }
}

TEST_CASE_FIXTURE(Month, "planted oddities rank first in surprise") {
  episodes.consolidate({.recipe = Recipe{.budget = 0}});
  std::set<Time> first;
  for (const auto& each : episodes.list({.order = EpisodeQuery::Order::surprise, .limit = 3})) {
    first.insert(each.span.from);
  }
  CHECK(first == std::set{midnight(22), midnight(24), midnight(26)});
}

TEST_CASE_FIXTURE(Month, "what is marked remembered is true, and more mems recall more") {
  double before = 0;
  for (const std::uint32_t budget : {0, 3, 12}) {
    episodes.consolidate({0, days(24, 24), Recipe{.budget = budget}});
    CHECK(on(24).mems == budget);
    const auto episode = episodes.reconstruct(on(24).id);
    const auto timeline = bench::timeline_of(episode);
    for (std::size_t i = 0; i < timeline.size(); ++i) {
      for (std::size_t level = 0; level < 3; ++level) {
        if (episode.steps[i].goals[level].source != Source::remembered) continue;
        CHECK(bench::seconds_right(truth(24), {timeline[i]}, level) ==
              bench::seconds_right({timeline[i]}, {timeline[i]}, level));
      }
    }
    CHECK(timeline.front().from == midnight(24));
    CHECK(timeline.back().to == midnight(25));
    const double right = bench::seconds_right(truth(24), timeline, 2);
    CHECK(right > std::exchange(before, right));
  }
}

TEST_CASE_FIXTURE(Month, "what is inferred is about as often right as its probability says") {
  for (const std::uint32_t budget : {0, 10}) {
    episodes.consolidate({0, days(21, 26), Recipe{.budget = budget}});
    bench::Reliability reliability;
    for (int day = 21; day <= 26; ++day) {
      std::vector<bench::Claim> claims;
      for (const RecalledStep& step : episodes.reconstruct(on(day).id).steps) {
        if (step.goals[0].source == Source::inferred)
          claims.push_back({step.from, step.to, step.goals[0]});
      }
      reliability.add(claims, truth(day));
    }
    CHECK(reliability.error() < 3);
  }
}

TEST_CASE_FIXTURE(Month, "labels that the script never saw are remembered at any budget") {
  for (const auto rule : {Recipe::Rule::describe, Recipe::Rule::surprise}) {
    episodes.consolidate({0, days(22, 22), Recipe{.rule = rule, .budget = 0}});
    std::set<std::string> remembered;
    for (const RecalledStep& step : episodes.reconstruct(on(22).id).steps) {
      for (const Recalled& each : {step.goals[1], step.goals[2], step.symbol}) {
        if (each.source == Source::remembered) remembered.insert(each.label.value_or(""));
      }
    }
    CHECK(remembered == std::set<std::string>{"leak", "mop", "plumber", "bucket", "stopcock"});
  }
}

TEST_CASE_FIXTURE(Month, "an assumption counts as a mem for one call") {
  for (const auto rule : {Recipe::Rule::describe, Recipe::Rule::surprise}) {
    episodes.consolidate({0, days(21, 21), Recipe{.rule = rule, .budget = 0}});
    const Time evening = midnight(21) + 20h;
    const auto assume = [&](const char* task, Time time, bool viterbi = false) {
      return episodes.reconstruct(on(21).id, {{{"task", task, {time, time}}}, viterbi});
    };
    for (const bool viterbi : {false, true}) {
      int assumed = 0;
      for (const RecalledStep& step : assume("walk", evening, viterbi).steps) {
        if (step.goals[2].source != Source::assumed) continue;
        ++assumed;
        CHECK(step.goals[1].label == "outing");
      }
      CHECK(assumed == 1);
    }
    CHECK(on(21).mems == 0);
    CHECK_THROWS_WITH(assume("walk", midnight(1)), doctest::Contains("outside"));
    CHECK_THROWS_WITH(assume("fly", evening), doctest::Contains("no label 'fly'"));
  }
}

TEST_CASE_FIXTURE(Month, "goals that the events lack are guessed, and answer no cue") {
  auto day = Home(7).day(midnight(40));
  for (Event event : day) {
    std::erase_if(event.values, [](const auto& value) { return value.first != "action"; });
    store.append(event);
  }
  episodes.consolidate({0, days(40, 40), Recipe{.exact = true, .tolerance = 0s}});
  CHECK(on(40).guessed_goals);
  const auto real = bench::timeline_of(day, Home::layout(), midnight(41));
  CHECK(bench::seconds_right(real, recalled(40), 1) > 0.9 * 86'400);
  for (const RecalledStep& step : episodes.reconstruct(on(40).id).steps) {
    for (const Recalled& goal : step.goals) CHECK(goal.source != Source::remembered);
  }
  CHECK(episodes.mems().recall(Cue{}.has("task")).empty());
}

TEST_CASE_FIXTURE(Month, "a watcher infers goals, predicts, and is surprised by the unknown") {
  Watcher watcher = episodes.watch();
  double right = 0, predicted = 0, steps = 0;
  std::optional<std::string> next;
  for (const Event& event : all_of(store, days(21, 21))) {
    for (const Outlook& outlook :
         watcher.observe(Event{event.time}.set("action", event.label("action")))) {
      CHECK(outlook.new_episode == (steps++ == 0));
      right += outlook.goals[2].goal.label == event.label("task");
      predicted += std::exchange(next, outlook.next.label) == outlook.symbol;
      CHECK(outlook.surprise < 5);
    }
  }
  CHECK(right / steps > 0.85);
  CHECK(predicted / steps > 0.75);
  CHECK_THROWS_WITH(watcher.observe(Event{midnight(1)}.set("action", "bed")),
                    doctest::Contains("earlier"));
  const Time late = midnight(22) - 1min;
  CHECK(watcher.observe(Event{late}.set("action", "bed")).empty());
  CHECK(watcher.observe(Event{late}).empty());
  CHECK(watcher.observe(Event{late}.set("action", "siren")).at(0).surprise > 5);
  CHECK(watcher.observe(Event{midnight(22)}.set("action", "bed")).at(0).new_episode);
}

}  // namespace
}  // namespace stemdb::testing
