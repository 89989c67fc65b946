// The times of steps: estimating them between anchors, and reading them as evidence of goals.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "engine/episodes/steps/chain.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

using storage::hours_per_day;

std::size_t local_hour(query::LocalClock& clock, Time time);

/// How long the symbol lasts in the routine, or failing that, how long any step does.
const storage::Timing& timing_of(const Script& script, std::size_t routine, ValueId symbol);

/// Multiplies by the likelihood that a step starts in this hour. Does nothing without a clock.
void weigh_hour(const Chain& chain, std::size_t hour, std::span<double> belief);
/// Multiplies by the likelihood that the symbol lasts so many seconds.
void weigh_duration(const Chain& chain, ValueId symbol, double duration, std::span<double> belief);
/// Multiplies by the likelihood that it lasts at least so many.
void weigh_lasting(const Chain& chain, ValueId symbol, double duration, std::span<double> belief);

/// The likeliest sequence of states for a translated trace's symbols and their durations.
std::vector<std::uint32_t> likeliest_states(const Chain& chain, const Trace& trace);

/// The start of every step and the end of the last. Between two fixed times that are T apart,
/// duration_i = mean_i + (T - sum of means) variance_i / sum of variances, floored and rescaled to
/// T.
class Schedule {
 public:
  /// One timing per step. The episode's span, mems and anchors fix the times that they name.
  Schedule(std::vector<storage::Timing> timings, const storage::Episode& episode);

  [[nodiscard]] const std::vector<Time>& times() const { return times_; }
  [[nodiscard]] bool is_fixed(std::size_t step) const { return fixed_[step]; }
  [[nodiscard]] std::uint32_t step_at(Time time) const {
    return std::upper_bound(times_.begin() + 1, times_.end() - 1, time) - times_.begin() - 1;
  }

  /// Fixes the worst time, again and again, until all are within `tolerance` of `truth`.
  std::vector<storage::Anchor> anchor(const std::vector<Time>& truth, Duration tolerance);

 private:
  void fill(std::size_t first, std::size_t end);
  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> stretches() const;

  std::vector<storage::Timing> timings_;
  std::vector<Time> times_;
  std::vector<bool> fixed_;
};

}  // namespace stemdb::engine::episodes
