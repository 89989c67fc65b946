// An event or a span of history as the cue, and the rules of sequences that need no chance.
#include <doctest/doctest.h>

#include <cmath>

#include "stemdb/store.h"
#include "tests/sequences/enumeration.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

constexpr Time june{std::chrono::sys_days{2024y / 6 / 3}};

Cue doing(const char* activity) { return Cue{}.is("activity", activity); }

struct Home {
  void add(const char* who, const char* activity, Duration from, Duration length) {
    store.append(
        Event{june + from, june + from + length}.set("who", who).set("activity", activity));
  }

  Scratch scratch;
  Store store = Store::open(scratch / "home.stem", Schema{}
                                                       .add(Channel::symbol("who"))
                                                       .add(Channel::symbol("activity"))
                                                       .add(Channel::number("pulse")));
};

TEST_CASE_FIXTURE(Home, "the gap runs from an event's end, and what came next is the actor's") {
  add("ann", "sleep", 0h, 7h);
  add("ann", "wash", 7h + 10min, 5min);
  add("bob", "eat", 7h + 20min, 5min);
  add("ann", "read", 7h + 20min, 1h);
  add("ann", "eat", 9h, 1h);
  Sequence morning{
      .steps = {doing("sleep"), doing("wash"), doing("eat")}, .by = "who", .gap = 30min, .next = 1};
  const auto hits = store.recall_sequence(morning);
  CHECK(matched_in(hits) == std::vector<Matched>{{2.0 / 3, "ann", {1, 2, 0}},
                                                 {1.0 / 3, "ann", {0, 0, 5}},
                                                 {1.0 / 3, "bob", {0, 0, 3}}});
  CHECK(hits[0].time == june);
  CHECK(hits[0].end == june + 7h + 15min);
  CHECK(hits[0].next == std::vector{store.get(4).value_or(Event{})});
  CHECK(store.recall_sequence(morning, Cue{}.unless(doing("read")))[0].next.at(0).id == 5);
  morning.by.reset();
  CHECK(matched_in(store.recall_sequence(morning, Cue{}.top(1))) ==
        std::vector<Matched>{{1, "", {1, 2, 3}}});
  const Cue shared = Cue{}.is("who", "ann").weight("who", 3).top(1);
  CHECK(store.recall_sequence({.steps = {doing("eat"), doing("fly")}}, shared)[0].score == 0.75);
}

TEST_CASE_FIXTURE(Home, "a sequence that makes no sense is refused") {
  add("ann", "sleep", 0h, 7h);
  add("bob", "sleep", 1h, 7h);
  const auto refused = [&](const std::string& message, const Sequence& sequence,
                           const Cue& cue = {}) {
    check_refused(ErrorCode::invalid_argument, message,
                  [&] { return store.recall_sequence(sequence, cue); });
  };
  const std::vector steps{doing("sleep")};
  refused("from 1 to 64 steps", {});
  refused("from 1 to 64 steps", {.steps = std::vector(65, doing("sleep"))});
  refused("step 2 has no term", {.steps = {doing("sleep"), {}}});
  refused("which 'pulse' is not", {.steps = steps, .by = "pulse"});
  refused("cannot be negative", {.steps = steps, .gap = -1s});
  refused("distinct only in", {.steps = steps, .by = "who"}, Cue{}.distinct("activity"));
  refused("no step scores", {.steps = steps}, Cue{}.weight("who", 2));
  refused("not both", {.steps = steps, .like_span = Interval{}});
  refused("several labels of 'who'", {.by = "who", .like_span = Interval{}});
  refused("nothing to compare",
          {.by = "who", .like_span = Interval{}, .actor = "ann", .likeness = {.only = {"pulse"}}});
  check_refused(ErrorCode::not_found, "no event of 'eve'", [&] {
    return store.recall_sequence({.by = "who", .like_span = Interval{}, .actor = "eve"});
  });
}

TEST_CASE_FIXTURE(Home, "a day is compared with whole days, by the clock") {
  const auto live = [&](int day, Duration late, const char* noon) {
    add("ann", "wash", day * 24h + 7h + late, 20min);
    add("ann", noon, day * 24h + 12h + late, 2h);
    add("ann", "cook", day * 24h + 17h + late, 1h);
  };
  live(0, 20min, "swim");
  live(1, 5h, "swim");
  live(2, 0h, "work");
  live(3, 0h, "swim");
  const auto hits =
      store.recall_sequence({.by = "who", .like_span = Interval{june + 72h, june + 96h - 1us}});
  REQUIRE(hits.size() == 3);
  CHECK(hits[0].time == june + 7h + 20min);
  CHECK(hits[0].end == june + 18h + 20min);
  CHECK(hits[0].score == 1);
  CHECK(hits[1].score < 0.9);
}

TEST_CASE_FIXTURE(Home, "a match of an example does not gather its steps from many days") {
  const std::array activities{"wash", "eat", "read", "cook"};
  for (int i = 0; i < 4; ++i) add("ann", activities[i], i * 3h, 1h);
  for (int i = 0; i < 4; ++i) add("ann", activities[i], 100h + i * 11h, 1h);
  for (int i = 0; i < 4; ++i) add("ann", activities[i], 200h + i * 6h, 1h);
  const auto hits = store.recall_sequence({.like_span = Interval{june, june + 10h}});
  CHECK(matched_in(hits).at(0) == Matched{1, "", {9, 10, 11, 12}});
  CHECK(hits.at(1).score < 1);
}

TEST_CASE("the same route is found at another pace and rate, across the date line") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", Schema{}
                                                    .add(Channel::symbol("ship"))
                                                    .add(Channel::geo("at"))
                                                    .add(Channel::number("row"))
                                                    .add(Channel::symbol("type")));
  std::vector<Event> fixes;
  const auto sail = [&](const char* ship, Duration length, int count, double from, double to,
                        double north) {
    const Time start = june + 100h * std::ssize(fixes);
    for (int i = 0; i < count; ++i) {
      const double way = std::lerp(from, to, (i + 0.5) / count);
      const GeoPoint at{-17 + north + 0.3 * std::sin(6 * way), std::remainder(179.5 + way, 360)};
      fixes.push_back(Event{start + length * i / count}
                          .set("ship", ship)
                          .set("at", at)
                          .set("type", count == 5000 || count == 300 ? "cargo" : "tug")
                          .set("row", static_cast<double>(fixes.size())));
    }
  };
  sail("example", 10h, 5000, 0, 1, 0);
  sail("slow and sparse", 30h, 14, 0, 1, 0);
  sail("quick and dense", 3h, 900, 0, 1, 0);
  sail("the other way", 10h, 300, 1, 0, 0);
  sail("half way", 10h, 300, 0, 0.5, 0);
  sail("10 km north", 10h, 300, 0, 1, 0.09);
  sail("moored", 10h, 300, 0.5, 0.5, 0);
  store.append(fixes);
  const auto hits = store.recall_sequence({.by = "ship", .like_span = Interval{june, june + 10h}},
                                          Cue{}.distinct("ship"));
  REQUIRE(hits.size() == 6);
  CHECK(hits[0].label == "quick and dense");
  CHECK(hits[0].score == 1);
  CHECK(hits[1].label == "slow and sparse");
  CHECK(hits[1].score > hits[2].score + 0.1);
}

TEST_CASE("an example passes over channels that only number the rows") {
  const Scratch scratch;
  Schema schema;
  for (const char* name : {"row", "leaps", "down", "shuffled", "by ship", "speed", "odometer"})
    schema.add(Channel::number(name));
  Store store = Store::open(scratch / "s.stem",
                            schema.add(Channel::symbol("key")).add(Channel::symbol("ship")));
  const auto channels_of = [](const Cue& cue) {
    Labels names;
    for (const Term& term : cue.terms) names.push_back(term.channel);
    return names;
  };
  const auto append = [&](int first, int end) {
    std::vector<Event> events;
    for (int i = first; i < end; ++i) {
      events.push_back(Event{june + i * 1s}
                           .set("row", i)
                           .set("down", -3 * i)
                           .set("shuffled", i * 777 % 2000)
                           .set("by ship", i % 9 * 5000 + (i - i % 9) / 9.0)
                           .set("leaps", i * 7)
                           .set("speed", i % 3)
                           .set("odometer", i * 1.5)
                           .set("key", "k" + std::to_string(i))
                           .set("ship", std::to_string(i % 400)));
    }
    store.append(events);
  };
  append(0, 3);
  CHECK(store.like(2).terms.size() == 10);
  append(3, 2000);
  CHECK(channels_of(store.like(900)) == Labels{"time", "odometer", "ship", "speed"});
  CHECK(channels_of(store.like(900, {.only = {"row", "ship"}, .without = {"ship"}})) ==
        Labels{"row"});
  CHECK(store.recall_ids(store.like(900, {.only = {"speed"}}, 3s).top(3)) ==
        std::vector<EventId>{903, 900, 897});
}

}  // namespace
}  // namespace stemdb::testing
