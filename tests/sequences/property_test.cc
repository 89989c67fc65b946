// Random sequences get the hits that a list of every match gives, however the events are stored.
#include <doctest/doctest.h>

#include "stemdb/store.h"
#include "tests/sequences/enumeration.h"
#include "tests/support/generator.h"
#include "tests/support/scratch.h"
#include "tests/support/small_blocks.h"
#include "tests/support/visits.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

/// A run of small blocks, and a few more runs that overlap it.
template <class Next>
Store fill(const std::filesystem::path& path, const Schema& schema, std::vector<Event>& events,
           std::size_t size, std::size_t block_rows, Next next) {
  Store store = Store::open(path, schema);
  append_to_both(store, events, next(size));
  rebuild_with_small_blocks(store, block_rows, 6);
  for (const std::size_t count : {size / 8, size / 40, std::size_t{1}})
    append_to_both(store, events, next(count + 1));
  return store;
}

Cue shape_of_hits(Generator& random, const Sequence& sequence, Duration tick) {
  Cue cue;
  cue.top(std::array{1, 2, 5, 10, 1000}[random.below(5)]);
  if (random.chance(0.1)) cue.skip(random.below(5));
  if (random.chance(0.15)) cue.at_least(std::array{1.0, 0.9, 0.5}[random.below(3)]);
  if (sequence.by && random.chance(0.15)) cue.distinct(*sequence.by);
  if (random.chance(0.1)) cue.apart(tick * static_cast<int>(random.below(9)));
  return cue;
}

Cue as_step(Cue cue) {
  cue.distinct_channel.reset();
  cue.min_gap.reset();
  return cue.skip(0);
}

/// Whether there were few enough matches to list.
bool check_sequence(const std::filesystem::path& path, const std::vector<Event>& events,
                    const Sequence& sequence, const Cue& cue) {
  const Store store = Store::open(path);
  const auto found = matched_in(store.recall_sequence(sequence, cue));
  REQUIRE(found == matched_in(Store::open(path, {.prune = false}).recall_sequence(sequence, cue)));
  const auto expected = enumerate_matches(store.schema(), events, sequence, cue);
  if (expected) REQUIRE(found == *expected);
  return expected.has_value();
}

TEST_CASE("sequences of any terms") {
  std::size_t asked = 0;
  std::size_t listed = 0;
  for (std::uint64_t seed = 0; seed < (long_tests() ? 1500 : 30); ++seed) {
    CAPTURE(seed);
    Generator random{seed};
    const Scratch scratch;
    Schema schema = random.schema();
    schema.zone = "UTC";
    std::vector<Event> events;
    const Store store = fill(scratch / "s.stem", schema, events, seed % 3 == 0 ? 20 : 120,
                             2 + seed % 9, [&](std::size_t count) { return random.events(count); });
    const auto [first, last] = std::ranges::minmax(events, {}, &Event::time);
    const Duration tick = (last.time - first.time) / std::ssize(events) + 1us;
    for (int question = 0; question < 12; ++question, ++asked) {
      CAPTURE(question);
      Sequence sequence;
      for (std::size_t count = 1 + random.below(4); count > 0; --count)
        sequence.steps.push_back(as_step(random.cue(events)));
      if (random.chance(0.7)) sequence.by = random.chance(0.5) ? "activity" : "objects";
      if (random.chance(0.8)) sequence.gap = tick * static_cast<int>(random.below(6));
      if (random.chance(0.2)) sequence.per = {tick < 1min ? 10s : 24h};
      Cue cue = shape_of_hits(random, sequence, tick);
      if (random.chance(0.3)) cue.where(random.filter(events));
      listed += check_sequence(scratch / "s.stem", events, sequence, cue) ? 1 : 0;
    }
  }
  CHECK(listed > asked * 3 / 4);
}

TEST_CASE("sequences through tracks") {
  std::size_t listed = 0;
  for (std::uint64_t seed = 0; seed < (long_tests() ? 300 : 6); ++seed) {
    CAPTURE(seed);
    Generator random{seed};
    Visits visits{seed};
    const Scratch scratch;
    std::vector<Event> events;
    const Store store = fill(scratch / "s.stem", Visits::schema(), events, 3000, 300,
                             [&](std::size_t count) { return visits.events(count); });
    for (int question = 0; question < 12; ++question) {
      CAPTURE(question);
      Sequence sequence{.by = "person"};
      if (random.chance(0.8))
        sequence.gap = 1s * static_cast<int>(random.below(random.chance(0.7) ? 3 : 100));
      const Event& model = events[random.below(events.size())];
      const Cue person = Cue{}.is("person", model.has("person") ? model.label("person") : "nobody");
      const std::size_t naming = random.below(3);
      for (std::size_t count = 2 + random.below(2); count > 0; --count) {
        Cue step = as_step(visits.cue(events)).without("person").without("time");
        if (step.terms.empty() || naming == 0) step.add(person.terms[0]);
        step.weights.clear();
        sequence.steps.push_back(step);
      }
      Cue cue = shape_of_hits(random, sequence, 1s);
      if (naming == 1) cue.where(person);
      listed += check_sequence(scratch / "s.stem", events, sequence, cue) ? 1 : 0;
    }
  }
  CHECK(listed > 20);
}

TEST_CASE("a short example has a step for each event, and an event may match several") {
  for (std::uint64_t seed = 0; seed < (long_tests() ? 500 : 20); ++seed) {
    CAPTURE(seed);
    Generator random{seed};
    const Scratch scratch;
    const Schema schema = Schema{}
                              .add(Channel::symbol("who"))
                              .add(Channel::symbol("what"))
                              .add(Channel::number("x", {7}));
    std::vector<Event> events;
    Time clock{};
    const auto next = [&](std::size_t count) {
      std::vector<Event> added;
      while (added.size() < count) {
        added.push_back(Event{clock += 1s}
                            .set("who", std::to_string(random.below(2)))
                            .set("what", std::to_string(random.below(3)))
                            .set("x", static_cast<double>(random.below(9))));
      }
      return added;
    };
    Store store = fill(scratch / "s.stem", schema, events, 60, 7, next);
    Sequence listed{.by = "who"};
    Sequence by_example = listed;
    by_example.like_span = Interval{clock + 1s, clock + 4s};
    for (Event& event : next(4)) {
      listed.steps.push_back(Cue::like(event, schema).without("time").without("who"));
      store.append(event.set("who", "0"));
    }
    const Cue cue = shape_of_hits(random, listed, 1s);
    by_example.likeness.only = {"what", "x"};
    REQUIRE(matched_in(store.recall_sequence(by_example, cue)) ==
            enumerate_matches(schema, events, listed, cue, 3s));
  }
}

}  // namespace
}  // namespace stemdb::testing
