// Runs do not overlap, so taking those that gain most is the best that it can do.
#include "bench/episodes/baseline.h"

#include <algorithm>
#include <numeric>

namespace stemdb::bench {
namespace {

constexpr Duration slot = std::chrono::minutes{10};
constexpr int slots = 144;

}  // namespace

Baseline::Baseline(const Aras& aras, const std::string& resident, int first_day, int last_day) {
  std::vector<std::map<Labelling, Duration>> spent(slots);
  for (int day = first_day; day <= last_day; ++day) {
    for (const Run& run : aras.truth(resident, day, Aras::activities())) {
      for (int i = 0; i < slots; ++i) {
        const Time start = Aras::midnight(day) + i * slot;
        const Duration shared = std::min(run.to, start + slot) - std::max(run.from, start);
        if (shared > Duration{}) spent[i][run.labels] += shared;
      }
    }
  }
  for (const auto& times : spent) {
    usual_.push_back(
        std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; })->first);
  }
}

double Baseline::score(const Timeline& day, std::size_t corrections) const {
  Timeline usual;
  for (int i = 0; i < slots; ++i) {
    const Time start = Aras::midnight(Aras::day_of(day.front().from)) + i * slot;
    usual.push_back({start, start + slot, usual_[i]});
  }
  std::vector<double> gains;
  for (const Run& run : day)
    gains.push_back(seconds_right({run}, {run}) - seconds_right({run}, usual));
  std::ranges::sort(gains, std::greater{});
  gains.resize(std::min(gains.size(), corrections));
  return std::accumulate(gains.begin(), gains.end(), seconds_right(day, usual));
}

}  // namespace stemdb::bench
