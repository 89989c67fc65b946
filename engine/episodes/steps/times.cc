// Shares the time between two anchors among the steps, by their means and variances.
#include "engine/episodes/steps/times.h"

#include <cmath>
#include <numbers>

#include "engine/episodes/steps/posterior.h"

namespace stemdb::engine::episodes {
namespace {

constexpr double shortest_share = 0.05;  // Of its mean: the least that a step is squeezed to.

template <typename Likelihood>
void weigh_routines(const Chain& chain, std::span<double> belief, const Likelihood& likelihood) {
  for (std::size_t routine = 0; routine < chain.script().routines.size(); ++routine) {
    const double factor = likelihood(routine);
    for (auto state = chain.first_state(routine); state < chain.first_state(routine + 1); ++state) {
      belief[state] *= factor;
    }
  }
}

// Student's t with three degrees of freedom, up to a constant: no duration is ruled out.
double density(const storage::Timing& timing, double log_duration) {
  const double distance = log_duration - timing.log_mean;
  const double tail = 1 + distance * distance / (3 * timing.log_variance);
  return 1 / (tail * tail * std::sqrt(double{timing.log_variance}));
}

}  // namespace

std::size_t local_hour(query::LocalClock& clock, Time time) {
  return clock.time_of_day(storage::micros(time)) * hours_per_day / query::micros_per_day;
}

const storage::Timing& timing_of(const Script& script, std::size_t routine, ValueId symbol) {
  const auto index = find_symbol(script.routines[routine], symbol);
  return index ? script.routines[routine].timings[*index] : script.usual_timing;
}

void weigh_hour(const Chain& chain, std::size_t hour, std::span<double> belief) {
  const auto& routines = chain.script().routines;
  if (routines.front().hours.empty()) return;
  weigh_routines(chain, belief, [&](std::size_t routine) { return routines[routine].hours[hour]; });
}

void weigh_duration(const Chain& chain, ValueId symbol, double duration, std::span<double> belief) {
  const double log_duration = std::log1p(duration);
  weigh_routines(chain, belief, [&](std::size_t routine) {
    return density(timing_of(chain.script(), routine, symbol), log_duration);
  });
}

void weigh_lasting(const Chain& chain, ValueId symbol, double duration, std::span<double> belief) {
  weigh_routines(chain, belief, [&](std::size_t routine) {
    const storage::Timing& timing = timing_of(chain.script(), routine, symbol);
    const double z =
        (std::log1p(duration) - timing.log_mean) / std::sqrt(3.0 * timing.log_variance);
    return 0.5 - (z / (1 + z * z) + std::atan(z)) / std::numbers::pi;  // The tail of density().
  });
}

std::vector<std::uint32_t> likeliest_states(const Chain& chain, const Trace& trace) {
  return viterbi(chain, trace.steps(), trace.symbol_runs(), [&](std::size_t step, auto belief) {
    belief[0] = 0;  // The unseen path has no goals to offer.
    weigh_duration(chain, trace.symbol(step), trace.duration(step), belief);
  });
}

Schedule::Schedule(std::vector<storage::Timing> timings, const storage::Episode& episode)
    : timings_(std::move(timings)), times_(timings_.size() + 1), fixed_(times_.size()) {
  const auto fix = [this](std::size_t step, Time time) {
    times_[step] = time;
    fixed_[step] = true;
  };
  fix(0, episode.span.from);
  fix(timings_.size(), episode.span.to);
  for (const Mem& mem : episode.mems) {
    fix(mem.first, mem.from);
    fix(mem.last + 1, mem.to);
  }
  for (const auto& anchor : episode.anchors) fix(anchor.step, anchor.time);
  for (const auto& [first, end] : stretches()) fill(first, end);
}

std::vector<std::pair<std::size_t, std::size_t>> Schedule::stretches() const {
  std::vector<std::pair<std::size_t, std::size_t>> found;
  for (std::size_t first = 0, end = 1; end < times_.size(); ++end) {
    if (!fixed_[end]) continue;
    found.emplace_back(first, end);
    first = end;
  }
  return found;
}

void Schedule::fill(std::size_t first, std::size_t end) {
  const Duration span = times_[end] - times_[first];
  double slack = seconds(span);
  double variance = 0;
  for (std::size_t step = first; step < end; ++step) {
    slack -= timings_[step].mean;
    variance += timings_[step].variance;
  }
  std::vector<double> shares;
  for (std::size_t step = first; step < end; ++step) {
    const auto& timing = timings_[step];
    shares.push_back(std::max(timing.mean + slack * timing.variance / variance,
                              shortest_share * timing.mean + 1e-6));
  }
  normalise(shares);
  double elapsed = 0;
  for (std::size_t step = first + 1; step < end; ++step) {
    elapsed += shares[step - first - 1];
    times_[step] = times_[first] + std::min(span, Duration{std::llround(elapsed * span.count())});
  }
}

std::vector<storage::Anchor> Schedule::anchor(const std::vector<Time>& truth, Duration tolerance) {
  const auto error = [&](std::size_t step) { return std::chrono::abs(times_[step] - truth[step]); };
  std::vector<storage::Anchor> anchors;
  for (auto open = stretches(); !open.empty();) {
    const auto [first, end] = open.back();
    open.pop_back();
    std::size_t worst = first;
    for (std::size_t step = first + 1; step < end; ++step) {
      if (error(step) > error(worst)) worst = step;
    }
    if (worst == first || error(worst) <= tolerance) continue;
    times_[worst] = truth[worst];
    fixed_[worst] = true;
    anchors.push_back({static_cast<std::uint32_t>(worst), truth[worst]});
    fill(first, worst);
    fill(worst, end);
    open.emplace_back(worst, end);
    open.emplace_back(first, worst);
  }
  return anchors;
}

}  // namespace stemdb::engine::episodes
