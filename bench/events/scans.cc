// A cue that visits every block, against reading its bytes; and what a second thread gains.
#include <fmt/core.h>

#include <cstring>

#include "bench/events/sections.h"

namespace stemdb::bench {
namespace {

// As fast as this CPU reads memory on one thread. It reads two streams ahead of itself, as a scan
// does, in registers that AVX2 has too: wider ones would be no quicker, and spill without AVX-512.
#if defined(__x86_64__)
__attribute__((target_clones("avx2", "default")))
#endif
std::uint64_t
read_through(const std::vector<std::uint64_t>& words) {
  using Lanes = std::uint64_t __attribute__((vector_size(32)));
  constexpr std::size_t lead = 512;
  const std::size_t half = words.size() / 2;
  Lanes first{};
  Lanes second{};
  for (std::size_t i = 0; i + 8 <= half; i += 8) {
    const std::size_t ahead = std::min(i + lead, half - 1);
    __builtin_prefetch(&words[ahead]);
    __builtin_prefetch(&words[half + ahead]);
    for (const std::size_t at : {i, i + 4}) {
      Lanes lanes;
      std::memcpy(&lanes, &words[at], sizeof lanes);
      first += lanes;
      std::memcpy(&lanes, &words[half + at], sizeof lanes);
      second += lanes;
    }
  }
  first += second;
  return first[0] + first[1] + first[2] + first[3];
}

void compare_with_reading(const Setup& setup, const std::filesystem::path& path) {
  const Store store = Store::open(path);
  const auto cues = cues_of(ask_about(store, position_cue, true, setup.scaled(60)));
  expect_pruning_exact(path, cues);
  std::size_t bytes = 0;
  for (const ChannelInfo& channel : store.info().channels)
    bytes += channel.name == "position" ? channel.bytes : 0;
  const std::vector<std::uint64_t> words(bytes / 128 * 16, 1);
  const Timing reading = time_each(cues.size(), [&](std::size_t) {
    expect_agreement(read_through(words) == words.size(), "reading");
  });
  const Timing one = time_cues(Store::open(path, {.prune = false}), cues);
  const Timing two = time_cues(Store::open(path, {.threads = 2, .prune = false}), cues);
  print_row({std::to_string(store.size()),
             fmt::format("{:.0f} MB", static_cast<double>(bytes) / 1e6), show(reading), show(one),
             fmt::format("{:.0f}%", 100 * reading.median / one.median), show(two),
             ratio(one.median / two.median)});
}

}  // namespace

void measure_scans(Setup& setup) {
  print_table(
      "A noisy position alone, with pruning off",
      {"Events", "Scanned", "Plain read", "stemdb", "Of read speed", "Two threads", "Gain"});
  compare_with_reading(setup, setup.year_store());
  compare_with_reading(setup, setup.decade_store());

  print_table("A batch of noisy full cues", {"Cues", "One thread", "Two threads", "Gain"});
  const auto cues =
      cues_of(ask_about(Store::open(setup.year_store()), full_cue, true, setup.scaled(2000)));
  const auto time_batch = [&](unsigned threads) {
    const Store store = Store::open(setup.year_store(), {.threads = threads});
    return time_each(7, [&](std::size_t) { static_cast<void>(store.recall_each(cues)); }).median;
  };
  const double one = time_batch(1);
  const double two = time_batch(2);
  print_row({std::to_string(cues.size()), duration(one), duration(two), ratio(one / two)});
}

}  // namespace stemdb::bench
