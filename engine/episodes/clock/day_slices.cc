// The evidence on each slice, and one step of the chain, forward or back.
#include "engine/episodes/clock/day_slices.h"

#include <algorithm>
#include <cmath>

#include "engine/episodes/clock/timetable.h"

namespace stemdb::engine::episodes {
namespace {

constexpr double max_leaving = 0.9;
// Not 0, since an instant of something else may part two runs of one value.
constexpr double ruled_out = 1e-6;

// Symbols are far from independent, so as evidence of goals they are discounted.
// `stemdb_episodes_bench validate` judges a change.
constexpr double seconds_per_observation = 1800;
constexpr double start_weight = 0.2;

}  // namespace

DaySlices::DaySlices(const Day& day, Interval window, std::span<const Mem> mems)
    : day_(&day),
      factors_(&day.factors()),
      activities_(day.activities_),
      variables_(day.script_->alphabets.size()),
      cuts_{window.from, window.to},
      leaving_(activities_),
      lifted_(activities_) {
  const auto cut = [&](Time time) {
    if (time > window.from && time < window.to) cuts_.push_back(time);
  };
  const Time first_tick = window.from - (window.from - day.span_.from) % day.tick_;
  for (Time time = first_tick; time < window.to; time += day.tick_) cut(time);
  for (const Mem& mem : mems) {
    cut(mem.from);
    cut(mem.to);
  }
  std::stable_sort(cuts_.begin(), cuts_.end());
  cuts_.erase(std::unique(cuts_.begin(), cuts_.end()), cuts_.end());

  known_.resize(size() * variables_);
  evidence_.resize(size() * activities_);
  for (std::size_t slice = 0; slice < size(); ++slice) {
    rows_.push_back(day.periods_[(cuts_[slice] - day.span_.from) / day.tick_] * activities_);
    const double* tick_weights = &factors_->tick_weights[rows_.back()];
    const double ticks = seconds(cuts_[slice + 1] - cuts_[slice]) / seconds(day.tick_);
    double* evidence = &evidence_[slice * activities_];
    for (std::size_t i = 0; i < activities_; ++i) evidence[i] = 1 + ticks * (tick_weights[i] - 1);
  }
  for (const Mem& mem : mems) {
    if (mem.from < mem.to && mem.to >= window.from && mem.from <= window.to) apply(mem);
  }
}

void DaySlices::observe(const Trace& symbols) {
  const Script& script = *day_->script_;
  const storage::Timetable& table = *day_->table_;
  const std::vector<double> total_rate = total_rates(table);
  std::vector<double> logs(activities_);
  std::vector<double> log_likelihoods(activities_);
  std::size_t logged_step = symbols.steps();
  for (std::size_t slice = 0, first = 0; slice < size(); ++slice) {
    std::fill(logs.begin(), logs.end(), 0);
    while (symbols.times[first + 1] <= cuts_[slice]) ++first;
    for (std::size_t step = first; symbols.times[step] < cuts_[slice + 1]; ++step) {
      const ValueId symbol = symbols.symbol(step);
      const bool starts = step > 0 && symbols.times[step] >= cuts_[slice];
      const double lasts = seconds(std::min(symbols.times[step + 1], cuts_[slice + 1]) -
                                   std::max(symbols.times[step], cuts_[slice]));
      for (std::size_t activity = 1; activity < activities_; ++activity) {
        if (step != logged_step) {
          log_likelihoods[activity] = std::log(day_->likelihood(activity, variables_ - 1, symbol));
        }
        logs[activity] +=
            lasts / seconds_per_observation * log_likelihoods[activity] +
            start_weight * ((starts ? std::log(symbol_rate(script, table, activity, symbol)) : 0) -
                            total_rate[activity] * lasts);
      }
      logged_step = step;
    }
    const double top = *std::max_element(logs.begin() + 1, logs.end());
    evidence_[slice * activities_] = 0;  // The unseen path has no goals to offer.
    for (std::size_t activity = 1; activity < activities_; ++activity) {
      evidence_[slice * activities_ + activity] *= std::exp(logs[activity] - top) + ruled_out;
    }
  }
}

std::size_t DaySlices::slice_at(Time time) const {
  return std::upper_bound(cuts_.begin(), cuts_.end() - 1, time) - cuts_.begin() - 1;
}

void DaySlices::apply(const Mem& mem) {
  const auto slice_from = [this](Time time) -> std::size_t {
    return std::lower_bound(cuts_.begin(), cuts_.end() - 1, time) - cuts_.begin();
  };
  const std::size_t first = slice_from(mem.from);
  const std::size_t end = slice_from(mem.to);
  for (auto slice = first; slice < end; ++slice) known_[slice * variables_ + mem.variable] = &mem;
  // A symbol is one observation of its goal, however long it lasts.
  const bool emitted = day_->is_emitted(mem.variable);
  if (emitted && mem.from < cuts_.front()) return;
  const std::size_t weighed_end = emitted ? std::min(end, first + 1) : end;
  std::vector<double> likelihoods(activities_);
  for (std::size_t i = 0; i < activities_; ++i) {
    likelihoods[i] = day_->likelihood(i, mem.variable, mem.value);
  }
  for (std::size_t slice = first; slice < weighed_end; ++slice) {
    double* evidence = &evidence_[slice * activities_];
    for (std::size_t i = 0; i < activities_; ++i) evidence[i] *= likelihoods[i];
  }
  if (emitted || !mem.whole) return;
  for (std::size_t activity = 0; activity < activities_; ++activity) {
    if (likelihoods[activity] == 0) continue;
    if (first > 0) evidence_[(first - 1) * activities_ + activity] *= ruled_out;
    if (end < size()) evidence_[end * activities_ + activity] *= ruled_out;
  }
}

DaySlices::Transition DaySlices::transition_into(std::size_t slice) const {
  const std::size_t row = rows_[slice];
  const double elapsed = seconds(cuts_[slice + 1] - cuts_[slice - 1]) / 2;
  if (row != leaving_row_ || elapsed != leaving_elapsed_) {
    const float* rates = &day_->table_->hazard[row];
    for (std::size_t i = 0; i < activities_; ++i) {
      leaving_[i] = std::min(max_leaving, rates[i] * elapsed);
    }
    leaving_row_ = row;
    leaving_elapsed_ = elapsed;
  }
  return {leaving_.data(), &day_->table_->start_lift[row], &factors_->normaliser[row]};
}

void DaySlices::start(double* now) const {
  const float* occupancy = &day_->table_->occupancy[rows_[0]];
  for (std::size_t i = 0; i < activities_; ++i) now[i] = occupancy[i] * evidence_[i];
}

void DaySlices::advance(std::size_t slice, const double* before, double* __restrict now) const {
  const auto& table = *day_->table_;
  const auto [leaving, lift, normaliser] = transition_into(slice);
  std::fill_n(now, activities_, 0);
  double backoff = 0;
  for (std::size_t from = 0; from < activities_; ++from) {
    if (before[from] == 0) continue;
    const double left = before[from] * leaving[from] * normaliser[from];
    backoff += left * factors_->backoff[from];
    for (const auto& next : table.successors[from]) now[next.to] += left * next.probability;
  }
  const double* evidence = &evidence_[slice * activities_];
  for (std::size_t to = 0; to < activities_; ++to) {
    const double entered = (now[to] + backoff * table.start_share[to]) * lift[to];
    now[to] = (entered + before[to] * (1 - leaving[to])) * evidence[to];
  }
}

void DaySlices::retreat(std::size_t slice, const double* before, double* __restrict later) const {
  const auto& table = *day_->table_;
  const auto [leaving, lift, normaliser] = transition_into(slice);
  const double* evidence = &evidence_[slice * activities_];
  double* lifted = lifted_.data();
  double backed_off = 0;
  for (std::size_t to = 0; to < activities_; ++to) {
    later[to] *= evidence[to];
    lifted[to] = later[to] * lift[to];
    backed_off += lifted[to] * table.start_share[to];
  }
  for (std::size_t from = 0; from < activities_; ++from) {
    if (before[from] == 0) {
      later[from] = 0;
      continue;
    }
    double moved = backed_off * factors_->backoff[from];
    for (const auto& next : table.successors[from]) moved += next.probability * lifted[next.to];
    later[from] = (1 - leaving[from]) * later[from] + leaving[from] * normaliser[from] * moved;
  }
}

std::vector<std::uint32_t> DaySlices::viterbi() const {
  const auto& table = *day_->table_;
  std::vector<double> ways(activities_);
  const auto maximise = [&](std::size_t slice, const auto& score, auto& next, auto* origin) {
    const Transition transition = transition_into(slice);
    std::fill(next.begin(), next.end(), 0);
    for (std::size_t from = 0; from < activities_; ++from) {
      for (std::size_t to = 0; to < activities_; ++to) {
        ways[to] = factors_->backoff[from] * table.start_share[to];
      }
      for (const auto& listed : table.successors[from]) ways[listed.to] += listed.probability;
      const double leaving = transition.leaving[from];
      for (std::size_t to = 0; to < activities_; ++to) {
        const double way = leaving * transition.normaliser[from] * ways[to] * transition.lift[to] +
                           (to == from ? 1 - leaving : 0);
        if (score[from] * way <= next[to]) continue;
        next[to] = score[from] * way;
        origin[to] = from;
      }
    }
  };
  const auto observe = [&](std::size_t slice, std::span<double> score) {
    for (std::size_t i = 0; i < activities_; ++i) score[i] *= evidence_[slice * activities_ + i];
    normalise(score);
  };
  const float* start = &table.occupancy[rows_[0]];
  return viterbi_path(size(), std::vector<double>(start, start + activities_), maximise, observe);
}

}  // namespace stemdb::engine::episodes
