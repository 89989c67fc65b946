// Random stores answer random questions exactly as the reference loops do, on every kernel.
#include <doctest/doctest.h>

#include <algorithm>

#include "stemdb/store.h"
#include "tests/support/generator.h"
#include "tests/support/reference.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

/// A store filled by writes of mixed sizes, so that it has a tail as well as full blocks.
struct World {
  World(std::uint64_t seed, std::size_t size) : random(seed) {
    while (events.size() < size) {
      Store store = Store::open(path, random.schema());
      for (int writes = 0; writes < 4 && events.size() < size; ++writes) {
        const std::size_t left = size - events.size();
        const std::size_t count =
            1 + random.below(random.chance(0.5) ? left : std::min<std::size_t>(left, 30));
        append_to_both(store, events, random.events(count));
      }
    }
    for (const std::string& kernel : supported_kernels())
      stores.push_back(Store::open(path, {.kernel = kernel}));
    stores.push_back(Store::open(path, {.threads = 2, .prune = false}));
    schema = stores[0].schema();
    scales = reference_scales(schema, events);
  }

  Scratch scratch;
  std::filesystem::path path = scratch / "world.stem";
  Generator random;
  std::vector<Event> events;
  std::vector<Store> stores;
  Schema schema;
  AutoScales scales;
};

void check_recall(World& world) {
  const Cue cue = world.random.cue(world.events);
  const auto expected = reference_recall(world.schema, world.events, cue, world.scales);
  for (const Store& store : world.stores) {
    const std::vector<Hit> hits = store.recall(cue);
    CAPTURE(&store - world.stores.data());
    REQUIRE(scores_of(hits) == expected);
    if (!hits.empty()) REQUIRE(hits.back().event == world.events[hits.back().event.id - 1]);
  }

  const EventId id = expected.empty() || world.random.chance(0.5)
                         ? 1 + world.random.below(world.events.size())
                         : expected.back().id;
  const Explanation explanation = world.stores[0].explain(cue, id);
  const bool returned =
      std::count(expected.begin(), expected.end(), Scored{id, explanation.hit.score}) == 1;
  REQUIRE((explanation.verdict == Explanation::Verdict::returned) == returned);
}

void check_selection(World& world) {
  Selection selection{world.random.interval(world.events), {}, world.random.chance(0.5)};
  if (world.random.chance(0.6)) selection.where = world.random.filter(world.events);
  const auto expected = reference_select(world.schema, world.events, selection);
  REQUIRE(drain(world.stores[world.random.below(world.stores.size())].select(selection)) ==
          expected);
}

void check_neighbours(World& world) {
  const Event& centre = world.events[world.random.below(world.events.size())];
  REQUIRE(world.stores[0].get(centre.id) == centre);
  const Cue where = world.random.filter(world.events);
  std::vector<Event> expected = reference_select(world.schema, world.events, {.where = where});
  std::erase(expected, centre);
  const auto split = std::partition_point(expected.begin(), expected.end(),
                                          [&](const Event& event) {
                                            return std::tie(event.time, event.id) <
                                                   std::tie(centre.time, centre.id);
                                          }) -
                     expected.begin();
  expected.resize(std::min<std::size_t>(expected.size(), split + 40));
  expected.insert(expected.begin() + split, centre);
  expected.erase(expected.begin(), expected.begin() + std::max<std::ptrdiff_t>(0, split - 3));
  REQUIRE(world.stores[0].around(centre.id, 3, 40, where) == expected);
}

void check_worlds(std::uint64_t first_seed, std::size_t worlds, std::size_t size,
                  std::size_t cues) {
  for (std::uint64_t seed = first_seed; seed < first_seed + worlds * (long_tests() ? 25 : 1);
       ++seed) {
    CAPTURE(seed);
    World world{seed, size};
    REQUIRE(drain(world.stores[0].select()) == reference_select(world.schema, world.events, {}));
    for (std::size_t question = 0; question < cues; ++question) {
      CAPTURE(question);
      check_recall(world);
      if (question % 8 == 0) check_selection(world);
      if (question % 32 == 0) check_neighbours(world);
    }
  }
}

TEST_CASE("stores of a few rows") { check_worlds(1'000, 12, 20, 100); }
TEST_CASE("stores of one block") { check_worlds(2'000, 24, 400, 150); }
TEST_CASE("stores of several blocks") { check_worlds(3'000, 5, 14'000, 80); }

TEST_CASE("events read back the same through batches") {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    const World world{seed, seed == 0 ? 9'000U : 300U};
    Store copy = Store::open(world.scratch / "copy.stem", world.schema);
    Cursor cursor = world.stores[0].select();
    copy.append(cursor.next().value_or(Event{}));
    for (Batch batch; !(batch = cursor.next_batch(seed == 0 ? 5'000 : 70)).times.empty();)
      copy.append(batch);

    std::vector<Event> expected = drain(world.stores[0].select());
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i].id = i + 1;
    CHECK(drain(copy.select()) == expected);
  }
}

}  // namespace
}  // namespace stemdb::testing
