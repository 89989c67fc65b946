// Cues of a time of day, on the days when a zone changes its offset.
#include <doctest/doctest.h>

#include "query/source/zone.h"
#include "stemdb/store.h"
#include "tests/support/reference.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

constexpr Time spring{std::chrono::sys_days{2024y / 3 / 10} + 7h};
constexpr Time autumn{std::chrono::sys_days{2024y / 11 / 3} + 6h};
constexpr const char* zone = "America/New_York";

TEST_CASE("a clock finds where its offset changes, whatever it was asked before") {
  query::LocalClock clock{query::ZoneRules{zone}};
  for (const Time change : {spring, autumn}) {
    const std::int64_t at = change.time_since_epoch().count();
    const std::int64_t hour = Duration{1h}.count();
    for (const std::int64_t asked : {at - 5 * hour, at - 1, at, at + hour, at - 99 * hour}) {
      clock.time_of_day(asked);
      std::vector<std::int64_t> lengths;
      clock.for_each_stretch(at - 4 * hour, at + hour, [&](std::int64_t, std::int64_t length) {
        lengths.push_back(length);
        return true;
      });
      CHECK(lengths == std::vector{4 * hour - 1, hour});
    }
    CHECK(clock.time_of_day(at - 1) == 2 * hour - 1);
    CHECK(clock.time_of_day(at) == (change == spring ? 3 : 1) * hour);
  }
}

TEST_CASE("a time of day finds the best events on both sides of a clock change") {
  for (const Time change : {spring, autumn}) {
    const Scratch scratch;
    const Schema schema = Schema{.zone = zone}.add(Channel::symbol("kept"));
    Store store = Store::open(scratch / "s.stem", schema);
    std::vector<Event> events;
    std::vector<Event> across;
    for (auto after = -180min; after < 420min; ++after)
      across.push_back(Event{change + after}.set("kept", "yes"));
    append_to_both(store, events, across);
    append_to_both(
        store, events,
        {Event{change - 350min}.set("kept", "yes"), Event{change - 349min}.set("kept", "yes"),
         Event{change - 348min}.set("kept", "no")});
    for (Duration clock{}; clock < 24h; clock += 30min) {
      for (const std::size_t k : {1, 10, 100}) {
        const Cue cue = Cue{}.time_of_day(clock, clock).where(Cue{}.is("kept", "yes")).top(k);
        REQUIRE(scores_of(store.recall(cue)) == reference_recall(schema, events, cue, {}));
      }
    }
  }
}

}  // namespace
}  // namespace stemdb::testing
