// A store and a recorder for each of 300 characters: what each one costs the process.
#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>

#include "bench/events/patrol.h"
#include "bench/events/sections.h"
#include "stemdb/recorder.h"

namespace stemdb::bench {
namespace {

struct Footprint {
  static Footprint now() {
    const auto entries = [](const char* folder) {
      return static_cast<double>(std::distance(std::filesystem::directory_iterator{folder}, {}));
    };
    double pages = 0;
    std::ifstream{"/proc/self/statm"} >> pages;
    const struct mallinfo2 heap = mallinfo2();
    return {static_cast<double>(heap.uordblks + heap.hblkhd),
            pages * static_cast<double>(sysconf(_SC_PAGESIZE)), entries("/proc/self/fd"),
            entries("/proc/self/task")};
  }

  double heap;
  double address_space;
  double descriptors;
  double threads;
};

void populate(const Setup& setup, bool in_memory) {
  constexpr int characters = 300;
  const Footprint before = Footprint::now();
  std::vector<Recorder> town;
  town.reserve(characters);
  for (int i = 0; i < characters; ++i) {
    town.emplace_back(
        in_memory ? Store::in_memory(Patrol::schema())
                  : Store::open(setup.new_store(fmt::format("town{}", i)), Patrol::schema()));
  }
  Patrol patrol{10};
  for (int round = 0; round < 1000; ++round) {
    const Event event = patrol.next().event();
    for (Recorder& memory : town) memory.append(event);
  }
  for (Recorder& memory : town) {
    expect_agreement(memory.recall(Cue{}.near("position", {10, 6})).size() == 10, "a recall");
    memory.flush();
  }
  const Footprint after = Footprint::now();
  print_row(
      {in_memory ? "In memory" : "In files",
       fmt::format("{:.0f} KB", (after.heap - before.heap) / characters / 1e3),
       fmt::format("{:.1f} MB", (after.address_space - before.address_space) / characters / 1e6),
       fmt::format("{:.2f}", (after.descriptors - before.descriptors) / characters),
       fmt::format("{}", after.threads - before.threads)});
}

}  // namespace

void measure_town(Setup& setup) {
  print_table("300 stores of 1,000 events, each with a recorder",
              {"Stores", "Heap each", "Address space each", "Descriptors each", "Threads in all"});
  populate(setup, false);
  populate(setup, true);
}

}  // namespace stemdb::bench
