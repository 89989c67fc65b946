// A store with a simulated month at home, as a doctest fixture.
#pragma once

#include <doctest/doctest.h>

#include "bench/episodes/timeline.h"
#include "engine/read/access.h"
#include "engine/upkeep/derived/episodes/episode_data.h"
#include "stemdb/episodes.h"
#include "tests/support/scratch.h"
#include "tools/demo/home.h"

namespace stemdb::testing {

using namespace std::chrono_literals;
using tools::Home;

inline Time midnight(int day) { return std::chrono::sys_days{2017y / 6 / 1} + (day - 1) * 24h; }
inline Interval days(int first, int last) { return {midnight(first), midnight(last + 1) - 1us}; }

inline std::vector<Event> all_of(const Reader& table, Interval interval = {}) {
  std::vector<Event> events;
  for (const Event& event : table.select({interval})) events.push_back(event);
  return events;
}

inline std::string first_fault(const Store& store) {
  engine::upkeep::FaultList found;
  engine::upkeep::EpisodeData{}.check(engine::Access::view(store), found);
  return found.faults().empty() ? "" : found.faults().front().what;
}

inline void check_intact(const Store& store) { CHECK(first_fault(store) == ""); }

/// Days 1 to 20 are usual, and a script has learned them. Day 22 has a leak, day 24 is sleepless,
/// and day 26, the last, is muddled.
struct Month {
  Month() {
    Home home;
    Writer writer = store.write();
    for (int day = 1; day <= 26; ++day) {
      using enum Home::Oddity;
      const auto oddity = day == 22 ? leak : day == 24 ? sleepless : day == 26 ? muddled : none;
      for (const Event& event : home.day(midnight(day), oddity)) writer.append(event);
    }
    writer.commit();
    episodes.learn(Home::layout(), {.interval = days(1, 20)});
  }
  ~Month() { check_intact(store); }

  [[nodiscard]] EpisodeInfo on(int day) const {
    const auto found = episodes.list({days(day, day)});
    REQUIRE(found.size() == 1);
    return found.front();
  }
  [[nodiscard]] bench::Timeline truth(int day) const {
    return bench::timeline_of(all_of(store, days(day, day)), Home::layout(), midnight(day + 1));
  }
  [[nodiscard]] bench::Timeline recalled(int day) const {
    return bench::timeline_of(episodes.reconstruct(on(day).id));
  }

  Scratch scratch;
  Store store = Store::open(scratch / "home.stem", Home::schema());
  Episodes episodes{store};
};

}  // namespace stemdb::testing
