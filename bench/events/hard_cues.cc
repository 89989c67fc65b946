// Cues that could make a search collapse.
#include "bench/events/sections.h"

namespace stemdb::bench {

void measure_hard_cues(Setup& setup) {
  using namespace std::chrono_literals;
  print_table("Awkward cues, in one year", {"Cue", "Hits", "Time"});
  const Store store = Store::open(setup.year_store());
  const auto questions = ask_about(store, full_cue, true, setup.scaled(36));
  const auto measure = [&](const char* name, const auto& make) {
    std::vector<Cue> cues;
    cues.reserve(questions.size());
    for (const Question& question : questions) {
      const auto [x, y] = question.position.value_or(std::array<double, 2>{});
      cues.push_back(make(question, Cue{}.near("position", {x, y})));
    }
    expect_pruning_exact(setup.year_store(), cues);
    print_row({name, std::to_string(store.recall(cues[0]).size()), show(time_cues(store, cues))});
  };
  using Asked = const Question&;
  using Near = const Cue&;
  measure("Millions tie", [](Asked, Near) { return Cue{}.is("activity", "walking"); });
  measure("Millions tie below a score of 1", [](Asked, Near) {
    return Cue{}
        .is("landmark", "zone0")
        .inside("position", {Range{300, 384}, Range{200, 288}})
        .scale("position", {1});
  });
  measure("A label never stored", [](Asked, Near) { return Cue{}.is("person", "nobody"); });
  measure("Filters that nothing passes, though every block might", [](Asked, Near near) {
    return Cue{near}.where(
        Cue{}.is("landmark", "zone0").inside("position", {Range{300, 384}, std::nullopt}));
  });
  measure("A filter that about one in a million passes", [](Asked, Near near) {
    return Cue{near}.where(
        Cue{}.is("activity", "fighting").inside("position", {Range{100, 102}, Range{100, 102}}));
  });
  measure("A full cue, k = 10,000", [](Asked asked, Near) { return asked.cue().top(10'000); });
  measure("A position, k = 10,000", [](Asked, Near near) { return Cue{near}.top(10'000); });
  measure("A time long before the first event", [](Asked, Near) { return Cue{}.at(Time{}); });
  measure("A time of day and an activity",
          [](Asked, Near) { return Cue{}.time_of_day(8h, 9h).is("activity", "fighting"); });
  measure("A full cue, 5 minutes apart", [](Asked asked, Near) { return asked.cue().apart(5min); });
  measure("A position, distinct people",
          [](Asked, Near near) { return Cue{near}.distinct("person"); });
  measure("A position, more distinct activities than exist",
          [](Asked, Near near) { return Cue{near}.distinct("activity"); });
}

}  // namespace stemdb::bench
