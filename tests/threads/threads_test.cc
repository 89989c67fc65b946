// One store in many threads. The tsan preset runs this under ThreadSanitizer.
#include <doctest/doctest.h>

#include <atomic>
#include <future>

#include "stemdb/episodes.h"
#include "stemdb/nodes.h"
#include "stemdb/recorder.h"
#include "stemdb/upkeep.h"
#include "tests/support/household.h"
#include "tests/support/reference.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

// Runs each job on a thread of its own, `rounds` times, and passes on what any of them throws.
void run_together(int rounds, const std::vector<std::function<void(int round)>>& jobs) {
  std::vector<std::future<void>> threads;
  threads.reserve(jobs.size());
  for (const auto& job : jobs) {
    threads.push_back(std::async(std::launch::async, [&] {
      for (int round = 0; round < rounds; ++round) job(round);
    }));
  }
  for (auto& thread : threads) thread.get();
}

TEST_CASE("threads write, delete, read, check and copy one store at once") {
  const Scratch scratch;
  const auto path = scratch / "s.stem";
  make_household(path, 9000);
  Store store = Store::open(path, Options{.threads = 3});
  const std::uint64_t before = store.size();
  const Snapshot shared = store.snapshot();
  const Cue cue = Cue{}.is("person", "ann").near("power", 7);
  const auto expected = reference_recall(shared.schema(), drain(shared.select()), cue);
  const int rounds = long_tests() ? 100 : 8;

  const auto recall_shared = [&](int) {
    for (const auto& hits : shared.recall_each(std::vector(4, cue))) {
      CHECK(scores_of(hits) == expected);
    }
  };
  run_together(
      rounds, {[&](int round) { store.append(household_events(10 + round, 1)); },
               [&](int) {
                 delete_events(store, {.ids = {store.append(Event{Time{}}.set("person", "x")).id}});
               },
               [&](int) { Episodes{store}.consolidate(); }, recall_shared, recall_shared,
               [&](int) { CHECK((Store::open(path).size() - before) % 16 <= 1); },
               [&](int) {
                 CHECK_FALSE(Nodes{store, "habit"}.recall(Cue{}.is("person", "bob")).empty());
               },
               [&](int) { CHECK(check(path).faults.empty()); },
               [&](int round) { backup(path, scratch / std::to_string(round)); }});
  CHECK(store.size() == before + 16 * rounds);
  CHECK(check(path).faults.empty());
}

TEST_CASE("threads create, open and close one store at once") {
  const Scratch scratch;
  const auto add = [&](int) {
    Store::open(scratch / "s.stem", household_schema()).append(Event{Time{}}.set("power", 1));
  };
  run_together(25, {add, add, add, add});
  CHECK(check(scratch / "s.stem").contents.events == 100);
}

TEST_CASE("threads share a recorder, and each sees all of its own events exactly once") {
  const Scratch scratch;
  const Schema schema = household_schema();
  for (Store store : {Store::open(scratch / "s.stem", schema), Store::in_memory(schema)}) {
    constexpr int rounds = 300;
    Recorder recorder{store,
                      {.interval = std::chrono::milliseconds{1},
                       .buffer = 20'000,
                       .wait = std::chrono::minutes{2}}};
    std::atomic<int> miscounts = 0;
    const auto record_as = [&](const char* person) {
      return [&, person](int round) {
        recorder.append(
            Event{from_seconds(round)}.set("person", person).set("position", {round / 9.0, 1.0}));
        if (recorder.count({.where = Cue{}.is("person", person)}).at(0).events != round + 1U)
          ++miscounts;
      };
    };
    run_together(
        rounds,
        {record_as("ann"), record_as("bob"),
         [&](int round) { store.append(Event{from_seconds(round)}.set("person", "guest")); },
         [&](int round) {
           round % 10 == 0 ? recorder.flush() : void(Nodes{recorder, "place"}.list());
         }});
    recorder.close();
    CHECK(miscounts == 0);
    CHECK(store.size() == 3 * rounds);
  }
  CHECK(check(scratch / "s.stem").faults.empty());
}

TEST_CASE(
    "recorders come and go on their shared threads, with a retention and appends racing the "
    "close") {
  const Scratch scratch;
  std::atomic<int> miscounts = 0;
  const auto live_as = [&](const char* name) {
    return [&, store = Store::open(scratch / name, household_schema())](int round) {
      const std::uint64_t before = store.size();
      Recorder recorder{store,
                        {.interval = std::chrono::milliseconds{1},
                         .retention = {.max_age = std::chrono::hours{30}}}};
      auto closing = std::async(std::launch::async, [&] { recorder.close(); });
      std::uint64_t taken = 0;
      try {
        for (const Event& event : household_events(round, 1)) {
          recorder.append(event);
          ++taken;
        }
      } catch (const Error& error) {
        if (error.code() != ErrorCode::invalid_argument) throw;
      }
      closing.get();
      if (store.size() + recorder.status().expired != before + taken) ++miscounts;
    };
  };
  run_together(20, {live_as("a"), live_as("b"), live_as("c"), live_as("d"), live_as("e")});
  CHECK(miscounts == 0);
}

}  // namespace
}  // namespace stemdb::testing
