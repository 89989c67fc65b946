// Forward-backward over the slices of a day.
#include "engine/episodes/clock/day_posterior.h"

#include <algorithm>

namespace stemdb::engine::episodes {

DayPosterior::DayPosterior(const Day& day, Interval window, std::span<const Mem> mems)
    : slices_(day, window, mems) {
  infer();
}

DayPosterior::DayPosterior(const Day& day, const Trace& symbols) : slices_(day, day.span(), {}) {
  slices_.observe(symbols);
  infer();
}

std::size_t DayPosterior::likeliest_activity(Time from, Time to) const {
  std::vector<double> sums(slices_.activities());
  std::size_t slice = slices_.slice_at(from);
  do {
    const double shared = seconds(std::min(to, cuts()[slice + 1]) - std::max(from, cuts()[slice]));
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += (shared + 1) * belief(slice)[i];
  } while (cuts()[++slice] < to);
  return likeliest(sums).value;
}

void DayPosterior::infer() {
  const std::size_t activities = slices_.activities();
  beliefs_.resize(slices() * activities);
  for (std::size_t slice = 0; slice < slices(); ++slice) {
    double* now = &beliefs_[slice * activities];
    if (slice == 0) {
      slices_.start(now);
    } else {
      slices_.advance(slice, now - activities, now);
    }
    require_possible(normalise({now, activities}) != 0);
  }
  std::vector<double> later(activities, 1);
  for (std::size_t slice = slices() - 1; slice > 0; --slice) {
    double* before = &beliefs_[(slice - 1) * activities];
    slices_.retreat(slice, before, later.data());
    for (std::size_t i = 0; i < activities; ++i) before[i] *= later[i];
    normalise(later);
    normalise({before, activities});
  }
}

}  // namespace stemdb::engine::episodes
