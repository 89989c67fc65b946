// Hundreds of stores in one process.
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "stemdb/recorder.h"
#include "tests/reliability/child.h"
#include "tests/reliability/soundness.h"

namespace stemdb::testing {
namespace {

std::ptrdiff_t entries_in(const char* folder) {
  return std::distance(std::filesystem::directory_iterator{folder}, {});
}

std::size_t heap_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

// Beyond what the process has, which under a sanitizer is terabytes.
bool limit_address_space(std::uint64_t more) {
  std::uint64_t pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages;
  const rlim_t most = pages * sysconf(_SC_PAGESIZE) + more;
  const rlimit limit{most, most};
  return setrlimit(RLIMIT_AS, &limit) == 0;
}

// Enough that LMDB is closed for every store opened before.
void open_other_stores(const Scratch& scratch) {
  std::vector<Store> others;
  others.reserve(8);
  for (int i = 0; i < 8; ++i)
    others.push_back(Store::open(scratch / ("other" + std::to_string(i)), Schema{}));
}

TEST_CASE(
    "300 stores with recorders need under 700 descriptors, 2 GB of addresses and 200 KB of heap "
    "each") {
  constexpr std::size_t characters = 300;
  const Scratch scratch;
  const auto events = household_events(0, 1);
  Child game{[&](const Child::Tell& /*tell*/) {
    const rlimit descriptors{700, 700};
    if (setrlimit(RLIMIT_NOFILE, &descriptors) != 0 || !limit_address_space(2'000'000'000))
      return false;
    const std::size_t heap_before = heap_in_use();
    const auto threads_before = entries_in("/proc/self/task");
    std::vector<Recorder> town;
    std::vector<Snapshot> snapshots;
    town.reserve(characters);
    snapshots.reserve(characters);
    for (std::size_t i = 0; i < characters; ++i) {
      town.emplace_back(Store::open(scratch / std::to_string(i), household_schema()));
      snapshots.push_back(town.back().snapshot());
      for (const Event& event : events) town.back().append(event);
    }
    for (Recorder& memory : town) memory.flush();
    return heap_in_use() < heap_before + characters * 200'000 &&
           entries_in("/proc/self/task") <= threads_before + 4;
  }};
  REQUIRE(game.wait() == 0);
  for (std::size_t i = 0; i < characters; i += 23) {
    CHECK(Store::open(scratch / std::to_string(i)).size() == events.size());
    require_sound(scratch / std::to_string(i));
  }
}

TEST_CASE("a snapshot stays whole while LMDB is closed and opened again between writes") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", household_schema());
  store.append(household_events(0, 2));
  const Snapshot before = store.snapshot();
  const auto event = before.get(9);
  for (int day = 2; day < 10; ++day) {
    open_other_stores(scratch);
    delete_events(store, {.selection = Selection{}});
    store.append(household_events(day, 2));
  }
  CHECK(before.get(9) == event);
  require_sound(scratch / "s.stem");
}

TEST_CASE("a store that is moved while open can be read, and no write goes to its old name") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", Schema{}.add(Channel::text("note")));
  std::filesystem::rename(scratch / "s.stem", scratch / "moved.stem");
  const std::string note = noise(8 << 20);  // It outgrows the map.
  store.append(Event{now()}.set("note", note));
  open_other_stores(scratch);
  CHECK(store.get(1)->text("note") == note);
  check_refused(ErrorCode::io, "was moved or removed", [&] { store.append(Event{now()}); });
  CHECK_FALSE(std::filesystem::exists(scratch / "s.stem"));
}

}  // namespace
}  // namespace stemdb::testing
