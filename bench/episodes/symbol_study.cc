// How the time to consolidate grows with events and with symbols.
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "bench/episodes/studies.h"
#include "bench/episodes/timeline.h"
#include "bench/support/stopwatch.h"
#include "stemdb/episodes.h"

namespace stemdb::bench {
namespace {

struct SymbolStream {
  std::size_t events;
  std::size_t symbols;
  std::size_t days;
};

// Symbols and times are uniformly random. Each day's first event is at midnight.
std::vector<std::vector<Event>> random_days(SymbolStream stream) {
  std::mt19937_64 random(1);
  std::vector<std::vector<Event>> days(stream.days);
  for (std::size_t i = 0; i < stream.events; ++i) {
    auto& day = days[i % stream.days];
    const std::chrono::seconds of_day(day.empty() ? 0 : random() % 86'400);
    day.emplace_back(Time{} + std::chrono::days(i % stream.days) + of_day)
        .set("symbol", fmt::format("s{}", random() % stream.symbols));
  }
  for (auto& day : days) std::ranges::stable_sort(day, {}, &Event::time);
  return days;
}

}  // namespace

void study_many_symbols(const std::filesystem::path& folder) {
  const EpisodeLayout layout{.observed = "symbol"};
  Schema schema;
  schema.add(Channel::symbol("symbol"));
  fmt::print("Random symbols at a budget of 10 mems a day, learning from the same days\n");
  fmt::print("events  symbols  days  seconds  right\n");
  const std::vector<SymbolStream> streams{{3000, 25, 100}, {3000, 100, 100},   {3000, 400, 100},
                                          {750, 400, 25},  {12'000, 400, 400}, {3000, 400, 1},
                                          {3000, 400, 10}, {3000, 400, 1000}};
  for (std::size_t row = 0; const SymbolStream stream : streams) {
    Store store = Store::open(folder / fmt::format("symbols{}.stem", row++), schema);
    const auto days = random_days(stream);
    Writer writer = store.write();
    for (const auto& day : days) {
      for (const Event& event : day) writer.append(event);
    }
    writer.commit();
    Episodes episodes{store};
    episodes.learn(layout);
    const double micros = microseconds_for([&] { episodes.consolidate(); });
    double right = 0;
    for (std::size_t day = 0; const EpisodeInfo& info : episodes.list()) {
      right += seconds_right(timeline_of(days.at(day++), layout, info.span.to),
                             timeline_of(episodes.reconstruct(info.id)));
    }
    fmt::print("{:6} {:8} {:5} {:8.2f} {:5.1f}%\n", stream.events, stream.symbols, stream.days,
               micros / 1e6, 100 * right / 86'400 / stream.days);
  }
  fmt::print("\n");
}

}  // namespace stemdb::bench
