// Which events a recorder deletes, by age and by size.
#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "stemdb/episodes.h"
#include "stemdb/nodes.h"
#include "stemdb/recorder.h"
#include "stemdb/upkeep.h"
#include "tests/support/household.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

Recorder retaining(const Store& store, const Retention& retention) {
  return Recorder{store, {.interval = 24h, .wait = 2min, .retention = retention}};
}

Time first_time(const Reader& reader) { return reader.select().next().value_or(Event{}).time; }

Store with_script(const std::filesystem::path& path) {
  Store store = Store::open(path, household_schema());
  store.append(household_events(0, 8));
  Episodes{store}.learn(household_layout(), {.max_states = 2});
  return store;
}

TEST_CASE(
    "by age, events go that ended that long before the newest one which is not in the future") {
  Store store = Store::in_memory(Schema{}.add(Channel::symbol("room")));
  const Time start = household_day(0);
  Recorder recorder = retaining(store, {.max_age = 10h});
  recorder.append(Event{start, start + 50h}.set("room", "hall"));
  recorder.append(Event{start}.set("room", "cellar"));
  recorder.append(Event{latest_time});
  for (int hour = 1; hour <= 48; ++hour) recorder.append(Event{start + hour * 1h});
  recorder.flush();

  CHECK(store.select().next_batch().ids ==
        std::vector<EventId>{1, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 3});
  CHECK(recorder.status().expired == 38);
  CHECK_FALSE(store.has_label("room", "cellar"));
}

TEST_CASE("by age, a simulation survives one wrong time, and starting again from zero") {
  Store store = Store::in_memory({.zone = simulated_zone});
  Recorder recorder = retaining(store, {.max_age = 100s});
  const auto size_after = [&](std::initializer_list<double> times) {
    for (const double time : times) recorder.append(Event{from_seconds(time)});
    recorder.flush();
    return store.size();
  };
  CHECK(size_after({0, 50, 90, 1e9}) == 4);
  CHECK(size_after({120}) == 4);
  CHECK(size_after({0, 1}) == 6);
  CHECK(size_after({5000, 5001}) == 3);
  CHECK(size_after({1e6}) == 4);
  delete_events(store, {.ids = {10}});
  CHECK(size_after({1e6}) == 4);
}

TEST_CASE("an episode that never ends holds its events back for a week at most") {
  Store store = Store::in_memory(household_schema());
  store.append(household_events(0, 30));
  Episodes{store}.learn({.observed = "sensor", .bound = EpisodeLayout::Bound::gap, .gap = 24h},
                        {.max_states = 2});
  retaining(store, {.max_age = 45h, .keep_episodes = true}).close();
  CHECK(first_time(store) == household_events(21, 1)[0].time);
}

TEST_CASE("by age, a scope loses only its own events") {
  Store store = Store::in_memory(household_schema());
  store.append(household_events(0, 4));
  retaining(store.scoped({{"person", "ann"}}), {.max_age = 20h}).close();
  CHECK(store.scoped({{"person", "ann"}}).size() == 8);
  CHECK(store.scoped({{"person", "bob"}}).size() == 32);
}

TEST_CASE("by size, the file stops growing, and keeps the latest events with none missing") {
  constexpr std::uint64_t max_size = 2'000'000;
  for (const Duration step : {Duration{1s}, Duration{}}) {
    const Scratch scratch;
    const Schema schema = Schema{}
                              .add(Channel::text("frame"))
                              .add(Channel::number("n", {5000}))
                              .add(Field{.name = "stretch", .channels = {"n"}});
    const Store store = Store::open(scratch / "s.stem", schema);
    Recorder recorder = retaining(store, {.max_size = max_size});
    const int count = long_tests() ? 400'000 : 20'000;
    for (int n = 1; n <= count; ++n) {
      recorder.append(Event{household_day(0) + n * step}.set("n", n).set("frame", noise(400, n)));
      if (n % 100 == 0) recorder.flush();
    }
    recorder.close();

    CHECK(store.info().file_bytes <= max_size);
    CHECK(store.size() > 1500);
    CHECK(store.select().next()->id == count - store.size() + 1);
    CHECK(recorder.status().expired == count - store.size());
    CHECK(Nodes{store, "stretch"}.size() < 12);
    CHECK(check(scratch / "s.stem").faults.empty());
  }
}

TEST_CASE("by size, commits leave room for the nodes that their events make") {
  const Scratch scratch;
  const Store store =
      Store::open(scratch / "s.stem",
                  Schema{}.add(Channel::vector("v", 64, {1})).add(Field{"f", {"v"}, {0.95}}));
  Recorder recorder = retaining(store, {.max_size = 2'000'000});
  std::mt19937_64 random{1};
  Vector point(64);
  for (int n = 0; n < 3000; ++n) {
    std::ranges::generate(point, [&] { return static_cast<double>(random() % 1'000'000) / 1e6; });
    recorder.append(Event{household_day(0) + n * 1s}.set("v", point));
  }
  recorder.close();
  CHECK(store.info().file_bytes <= 2'100'000);
}

TEST_CASE("episodes can stay after their events go, and none is cut short") {
  const Scratch scratch;
  const Store store = with_script(scratch / "s.stem");
  Recorder recorder = retaining(store, {.max_age = 60h, .keep_episodes = true});
  for (int day = 8; day < 14; ++day) {
    recorder.append(Event{household_day(day) + 1h}.set("power", 1));  // It is in no episode.
    for (const Event& event : household_events(day, 1)) recorder.append(event);
    recorder.flush();
  }

  // The limit falls in the morning of day 11, whose episodes were not over by then.
  CHECK(first_time(store) == household_events(11, 1)[0].time);
  CHECK(store.size() == 3 * 16 + 2);
  const Episodes episodes{store};
  REQUIRE(episodes.list().size() == 2 * 11);
  for (const EpisodeInfo& episode : episodes.list()) {
    CHECK(episode.events == 8);
    CHECK(episode.events_dropped);
    CHECK_FALSE(episodes.reconstruct(episode.id).steps.empty());
  }
  CHECK(check(scratch / "s.stem").faults.empty());

  retaining(store, {.max_age = 20h}).close();
  CHECK(episodes.list().empty());
}

TEST_CASE("by size, kept episodes leave the events their share, and the oldest go unless pinned") {
  const Scratch scratch;
  const Store store = with_script(scratch / "s.stem");
  Recorder recorder = retaining(store, {.max_size = 2'000'000, .keep_episodes = true});
  Episodes{store}.consolidate();
  Episodes{store}.pin(5);
  constexpr int days = 500;
  for (int day = 8; day < days; ++day) {
    for (Event& event : household_events(day, 1))
      recorder.append(event.set("note", noise(600, day + event.time.time_since_epoch().count())));
    if (day % 2 == 0) recorder.flush();
  }
  recorder.close();

  const auto episodes = Episodes{store}.list();
  REQUIRE(episodes.size() > 10);
  CHECK(std::ranges::count(episodes, true, &EpisodeInfo::pinned) == 1);
  CHECK(episodes[2].span.from > household_day(10));
  CHECK(episodes[2].span.from < first_time(store) - 30 * 24h);
  CHECK(first_time(store) < household_day(days - 10));
  CHECK(store.info().file_bytes <= 2'000'000);
  CHECK(check(scratch / "s.stem").faults.empty());
}

}  // namespace
}  // namespace stemdb::testing
