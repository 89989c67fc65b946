// A recorder that is killed or forked, or whose disk stalls or fills.
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <random>

#include "stemdb/recorder.h"
#include "tests/reliability/child.h"
#include "tests/reliability/disk.h"
#include "tests/reliability/soundness.h"
#include "tests/support/patience.h"

namespace stemdb::testing {
namespace {

Schema counter_schema() {
  return Schema{}.add(Channel::number("n", {500})).add(Field{.name = "stretch", .channels = {"n"}});
}

Event counted_event(std::uint64_t n) { return Event{Time{std::chrono::seconds{n}}}.set("n", n); }

// Whether it has the first so many, each once and with its own number as its id.
bool counts_to(const Reader& reader, std::uint64_t last) {
  std::uint64_t n = 0;
  for (const Event& event : reader.select()) {
    if (event.id != ++n || event.number("n") != static_cast<double>(n)) return false;
  }
  return n == last;
}

TEST_CASE("a killed recorder loses only the end of what it had not reported as committed") {
  const Scratch scratch;
  const auto path = scratch / "s.stem";
  Store::open(path, counter_schema());
  std::mt19937 random{16};
  std::uint64_t stored = 0;
  for (int kill = 0; kill < (long_tests() ? 300 : 12); ++kill) {
    constexpr std::uint64_t events_per_word = 20;
    Child robot{[&](const Child::Tell& tell) {
      Recorder recorder{Store::open(path),
                        {.interval = std::chrono::milliseconds{1},
                         .buffer = 100'000,
                         .wait = std::chrono::minutes{2}}};
      for (std::uint64_t n = stored + 1, told = 0; n < stored + 1'000'000; ++n) {
        recorder.append(counted_event(n));
        if (n % 7 == 0 && recorder.size() != n) return false;
        for (; told + events_per_word <= recorder.status().committed; told += events_per_word)
          tell();
      }
      return pause() == 0;
    }};
    REQUIRE(robot.hear());
    std::this_thread::sleep_for(Duration{random() % 10'000});
    REQUIRE(robot.kill() == killed);
    stored += events_per_word;
    while (robot.hear()) stored += events_per_word;

    const Store store = Store::open(path);
    REQUIRE(store.size() >= stored);
    REQUIRE(counts_to(store, stored = store.size()));
    require_sound(path);
  }
}

TEST_CASE("appends and questions go on while the disk stalls in a commit") {
  const Scratch scratch;
  const Store store = Store::open(scratch / "s.stem", counter_schema());
  std::atomic<bool> stalled = false;
  std::atomic<bool> resumed = false;
  const DiskWatch disk{[&](const DiskCall& call, const auto& perform) {
    if (call.kind == DiskCall::Kind::sync && !stalled.exchange(true))
      eventually([&] { return resumed.load(); });
    perform();
    return 0;
  }};
  Recorder recorder{store, {.interval = std::chrono::milliseconds{1}}};
  recorder.append(counted_event(1));
  REQUIRE(eventually([&] { return stalled.load(); }));
  for (int n = 2; n <= 100; ++n) {
    recorder.append(counted_event(n));
    CHECK(recorder.recall(Cue{}.near("n", n).top(1))[0].event.id == n);
  }
  CHECK(store.size() == 0);
  resumed = true;
  CHECK(eventually([&] { return counts_to(recorder, 100) && store.size() == 100; }));
  CHECK(counts_to(recorder, 100));
}

TEST_CASE("a commit that fails is reported by the next append, and its events wait for another") {
  const Scratch scratch;
  const Store store = Store::open(scratch / "s.stem", counter_schema());
  std::atomic<bool> full = true;
  const DiskWatch disk{[&](const DiskCall& /*call*/, const auto& perform) {
    if (full) return ENOSPC;
    perform();
    return 0;
  }};
  Recorder recorder{store, {.interval = std::chrono::milliseconds{5}}};
  std::uint64_t taken = 0;
  check_refused(ErrorCode::no_space, "events not yet committed", [&] {
    eventually([&] {
      recorder.append(counted_event(taken + 1));
      return ++taken == 0;
    });
  });
  check_refused(ErrorCode::no_space, "No space", [&] { recorder.flush(); });
  check_refused(ErrorCode::no_space, "No space", [&] { recorder.close(); });
  CHECK(counts_to(recorder, taken));
  CHECK(store.size() == 0);

  full = false;
  CHECK(eventually([&] { return recorder.status().committed == taken; }));
  recorder.append(counted_event(++taken));
  recorder.close();
  CHECK(counts_to(store, taken));
  require_sound(scratch / "s.stem");
}

TEST_CASE("whichever call to the disk fails, the next flush stores each event once") {
  for (int failing = 0, calls = 1; failing < calls; ++failing) {
    CAPTURE(failing);
    const Scratch scratch;
    const Store store = Store::open(scratch / "s.stem", counter_schema());
    Recorder recorder{store, {.interval = std::chrono::hours{24}}};
    for (int n = 1; n <= 50; ++n) recorder.append(counted_event(n));
    calls = 0;
    try {
      const DiskWatch disk{[&](const DiskCall& /*call*/, const auto& perform) {
        if (calls++ == failing) return EIO;
        perform();
        return 0;
      }};
      recorder.flush();
    } catch (const Error&) {
      calls = failing + 2;
      CHECK(recorder.status().pending == 50);
    }
    CHECK(counts_to(recorder, 50));
    recorder.close();
    CHECK(counts_to(store, 50));
    require_sound(scratch / "s.stem");
  }
}

TEST_CASE("a child of fork neither uses nor commits its parent's recorder, but writes beside it") {
  const Scratch scratch;
  const Store store = Store::open(scratch / "s.stem", counter_schema());
  std::optional<Recorder> recorder{std::in_place, store,
                                   RecorderOptions{.interval = std::chrono::hours{24}}};
  recorder->append(counted_event(2));
  Child child{[&](const Child::Tell& /*tell*/) {
    try {
      recorder->append(counted_event(9));
      return false;
    } catch (const Error&) {
      recorder.reset();
    }
    Recorder{Store::open(scratch / "s.stem")}.append(counted_event(1));
    return true;
  }};
  REQUIRE(child.wait() == 0);
  CHECK(counts_to(store, 1));
  CHECK(counts_to(*recorder, 2));
  recorder.reset();
  CHECK(counts_to(store, 2));
}

}  // namespace
}  // namespace stemdb::testing
