// A recorder answers, and stores, what a store that was given the same events does.
#include "stemdb/recorder.h"

#include "stemdb/nodes.h"
#include "stemdb/upkeep.h"
#include "tests/support/generator.h"
#include "tests/support/household.h"
#include "tests/support/patience.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

const RecorderOptions only_on_flush{.interval = 24h};

std::vector<Event> all_of(Cursor cursor) {
  std::vector<Event> events;
  for (const Event& event : cursor) events.push_back(event);
  return events;
}

auto hits_of(const Reader& reader, const Cue& cue) {
  std::vector<std::pair<double, Event>> found;
  for (const Hit& hit : reader.recall(cue)) found.emplace_back(hit.score, hit.event);
  return found;
}

auto counts_of(const Reader& reader, const Cue& where) {
  std::vector<std::tuple<std::uint64_t, Time, Time, decltype(Group::covered)>> found;
  for (const Group& group : reader.count({.where = where, .per = {{24h}}}))
    found.emplace_back(group.events, group.first, group.last, group.covered);
  return found;
}

TEST_CASE("questions see every event appended so far, whenever commits happen") {
  for (std::uint64_t seed = 0; seed < (long_tests() ? 400U : 16U); ++seed) {
    CAPTURE(seed);
    const Scratch scratch;
    Generator generator{seed};
    Store plain = Store::in_memory(generator.schema());
    const Store store = Store::open(scratch / "s.stem", generator.schema());
    Recorder recorder{store, seed % 2 == 0 ? only_on_flush : RecorderOptions{.interval = 1ms}};
    std::vector<Event> events;
    for (int round = 0; round < 30; ++round) {
      const auto added = generator.events(generator.chance(0.1) ? 300 : 1 + generator.below(3));
      for (const Event& event : added) recorder.append(event);
      plain.append(added);
      events.insert(events.end(), added.begin(), added.end());
      if (generator.chance(0.15)) recorder.flush();

      const Cue cue = generator.cue(events);
      const Selection selection{generator.interval(events), generator.filter(events)};
      REQUIRE(recorder.size() == events.size());
      REQUIRE(hits_of(recorder, cue) == hits_of(plain, cue));
      REQUIRE(all_of(recorder.select(selection)) == all_of(plain.select(selection)));
      REQUIRE(counts_of(recorder, selection.where) == counts_of(plain, selection.where));
    }
    recorder.close();
    REQUIRE(picture_of(store) == picture_of(plain));
    REQUIRE(check(scratch / "s.stem").faults.empty());
  }
}

TEST_CASE("fields learn the same nodes through a recorder, before the commit and after it") {
  const Scratch scratch;
  Store plain = Store::in_memory(household_schema());
  const Store store = Store::open(scratch / "s.stem", household_schema());
  Recorder recorder{store, only_on_flush};
  for (const Event& event : household_events(0, 6)) {
    const EventId id = plain.append(event).id;
    recorder.append(event);
    REQUIRE(recorder.get(id) == plain.get(id));
    REQUIRE(Nodes{recorder, "habit"}.size() == Nodes{plain, "habit"}.size());
    if (id % 37 == 0) recorder.flush();
  }
  CHECK(Nodes{plain, "habit"}.size() > 5);
  CHECK(store.size() == 74);
  CHECK(recorder.status().pending == 22);
  recorder.close();
  CHECK(recorder.status().committed == 96);
  CHECK(picture_of(store) == picture_of(plain));
}

TEST_CASE("what another writer commits comes before the events that are still uncommitted") {
  const auto events = household_events(0, 1);
  Store plain = Store::in_memory(household_schema());
  Store store = Store::in_memory(household_schema());
  Recorder recorder{store, only_on_flush};
  recorder.append(events[0]);
  const Snapshot before = recorder.snapshot();
  store.append(events[5]);
  store.add_channel(Channel::symbol("mood"));
  plain.append(events[5]);
  plain.add_channel(Channel::symbol("mood"));
  plain.append(events[0]);
  const Event moody = Event{household_day(1)}.set("mood", "calm");
  recorder.append(moody);
  plain.append(moody);

  CHECK(all_of(recorder.select()) == all_of(plain.select()));
  recorder.flush();
  CHECK(picture_of(store) == picture_of(plain));
  CHECK(before.size() == 1);
  CHECK(before.get(1)->time == events[0].time);
}

TEST_CASE(
    "a recorder commits by itself: at its interval, with its buffer half full, and at its end") {
  const Store store = Store::in_memory();
  SUBCASE("interval") {
    Recorder recorder{store, {.interval = 5ms}};
    recorder.append(Event{now()});
    CHECK(eventually([&] { return store.size() == 1; }));
  }
  SUBCASE("buffer") {
    Recorder recorder{store, {.interval = 24h, .buffer = 10'000, .wait = 2min}};
    for (int i = 0; i < 5000; ++i) recorder.append(Event{from_seconds(i)});
    CHECK(store.size() > 4900);
  }
  SUBCASE("end") {
    Recorder{store, only_on_flush}.append(Batch{.times = {now(), now()}});
    CHECK(store.size() == 2);
  }
}

TEST_CASE("a full buffer refuses the event, and keeps the earlier ones") {
  Store store = Store::in_memory();
  Recorder recorder{store, {.buffer = 1000, .wait = 1ms}};
  std::uint64_t taken = 0;
  {
    const Writer in_the_way = store.write();
    check_refused(ErrorCode::busy, "buffer of 1000 bytes is full", [&] {
      for (; taken < 1000; ++taken) recorder.append(Event{now()});
    });
    CHECK(taken > 1);
    CHECK(recorder.size() == taken);
    CHECK(recorder.status().waits == 1);
    check_refused(ErrorCode::busy, "already has a writer", [&] { recorder.close(); });
  }
  CHECK(eventually([&] { return recorder.status().committed == taken; }));
  recorder.append(Event{now()});
  recorder.close();
  CHECK(store.size() == taken + 1);
}

TEST_CASE("a recorder refuses at once what a store would, and options that make no sense") {
  const Scratch scratch;
  const Store store = Store::open(scratch / "s.stem", household_schema());
  Recorder recorder{store.scoped({{"person", "ann"}})};
  const auto refuses = [&](ErrorCode code, const char* message, const Event& event) {
    check_refused(code, message, [&] { recorder.append(event); });
  };
  refuses(ErrorCode::not_found, "did you mean 'power'", Event{now()}.set("powr", 1));
  refuses(ErrorCode::invalid_argument, "has 2 parts",
          Event{now()}.set("position", {1.0, 2.0, 3.0}));
  refuses(ErrorCode::invalid_argument, "not the scope's", Event{now()}.set("person", "bob"));
  recorder.append(Event{now()});
  CHECK(recorder.get(1)->label("person") == "ann");
  recorder.close();
  recorder.close();
  refuses(ErrorCode::invalid_argument, "is closed", Event{now()});
  CHECK(store.size() == 1);

  const auto refuses_options = [&](const char* message, const RecorderOptions& options) {
    check_refused(ErrorCode::invalid_argument, message, [&] { return Recorder{store, options}; });
  };
  refuses_options("interval", {.interval = 0s});
  refuses_options("buffer", {.buffer = 0});
  refuses_options("wait", {.wait = -1s});
  refuses_options("age", {.retention = {.max_age = 0s}});
  refuses_options("size", {.retention = {.max_size = 500}});
  refuses_options("needs a max age", {.retention = {.keep_episodes = true}});
  refuses_options("needs a script", {.retention = {.max_age = 1h, .keep_episodes = true}});
  check_refused(ErrorCode::read_only, "read-only", [&] {
    return Recorder{Store::open(scratch / "s.stem", Options{.read_only = true})};
  });
}

}  // namespace
}  // namespace stemdb::testing
