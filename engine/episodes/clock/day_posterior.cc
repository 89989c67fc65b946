// Forward-backward over the slices of a day.
#include "engine/episodes/clock/day_posterior.h"

#include <algorithm>
#include <cmath>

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

DayPosterior::DayPosterior(const Day& day, Interval window, std::span<const Mem> mems)
    : day_(&day), activities_(day.activities_), variables_(day.script_->alphabets.size()) {
  slice_up(window, mems);
  for (const Mem& mem : mems) {
    if (mem.from < mem.to && mem.to >= window.from && mem.from <= window.to) apply(mem);
  }
  forward();
  backward();
}

DayPosterior::DayPosterior(const Day& day, const Trace& symbols)
    : day_(&day), activities_(day.activities_), variables_(day.script_->alphabets.size()) {
  slice_up(day.span_, {});
  std::vector<double> total_rate;  // Of all symbols together.
  for (const auto& emissions : day.table_->emissions) {
    total_rate.push_back(0);
    for (const auto& emission : emissions) total_rate.back() += emission.rate;
  }
  std::vector<double> logs(activities_);
  for (std::size_t slice = 0, first = 0; slice < slices(); ++slice) {
    std::fill(logs.begin(), logs.end(), 0);
    while (symbols.times[first + 1] <= cuts_[slice]) ++first;
    for (std::size_t step = first; symbols.times[step] < cuts_[slice + 1]; ++step) {
      const bool starts = step > 0 && symbols.times[step] >= cuts_[slice];
      const double lasts = seconds(std::min(symbols.times[step + 1], cuts_[slice + 1]) -
                                   std::max(symbols.times[step], cuts_[slice]));
      for (std::size_t activity = 1; activity < activities_; ++activity) {
        const ValueId symbol = symbols.symbol(step);
        logs[activity] += lasts / seconds_per_observation *
                              std::log(day.likelihood(activity, variables_ - 1, symbol)) +
                          start_weight * ((starts ? std::log(day.rate(activity, symbol)) : 0) -
                                          total_rate[activity] * lasts);
      }
    }
    const double top = *std::max_element(logs.begin() + 1, logs.end());
    evidence_[slice * activities_] = 0;  // The unseen path has no goals to offer.
    for (std::size_t activity = 1; activity < activities_; ++activity) {
      evidence_[slice * activities_ + activity] *= std::exp(logs[activity] - top) + ruled_out;
    }
  }
  forward();
  backward();
}

std::size_t DayPosterior::likeliest_activity(Time from, Time to) const {
  std::vector<double> sums(activities_);
  std::size_t slice = std::upper_bound(cuts_.begin(), cuts_.end() - 1, from) - cuts_.begin() - 1;
  do {
    const double shared = seconds(std::min(to, cuts_[slice + 1]) - std::max(from, cuts_[slice]));
    for (std::size_t i = 0; i < activities_; ++i) {
      sums[i] += (shared + 1) * beliefs_[slice * activities_ + i];
    }
  } while (cuts_[++slice] < to);
  return likeliest(sums).value;
}

void DayPosterior::slice_up(Interval window, std::span<const Mem> mems) {
  cuts_ = {window.from, window.to};
  const auto cut = [&](Time time) {
    if (time > window.from && time < window.to) cuts_.push_back(time);
  };
  for (Time time = day_->span_.from; time < window.to; time += day_->tick_) cut(time);
  for (const Mem& mem : mems) {
    cut(mem.from);
    cut(mem.to);
  }
  std::sort(cuts_.begin(), cuts_.end());
  cuts_.erase(std::unique(cuts_.begin(), cuts_.end()), cuts_.end());

  known_.resize(slices() * variables_);
  evidence_.resize(slices() * activities_);
  for (std::size_t slice = 0; slice < slices(); ++slice) {
    const double* tick_weights = &day_->tick_weights_[period_row(slice)];
    const double ticks = seconds(cuts_[slice + 1] - cuts_[slice]) / seconds(day_->tick_);
    for (std::size_t i = 0; i < activities_; ++i) {
      evidence_[slice * activities_ + i] = 1 + ticks * (tick_weights[i] - 1);
    }
  }
}

void DayPosterior::apply(const Mem& mem) {
  const auto slice_at = [this](Time time) -> std::size_t {
    return std::lower_bound(cuts_.begin(), cuts_.end() - 1, time) - cuts_.begin();
  };
  const std::size_t first = slice_at(mem.from);
  const std::size_t end = slice_at(mem.to);
  for (auto slice = first; slice < end; ++slice) known_[slice * variables_ + mem.variable] = &mem;
  // A symbol is one observation of its goal, however long it lasts.
  const bool emitted = day_->is_emitted(mem.variable);
  const std::size_t weighed_end = emitted ? std::min(end, first + 1) : end;
  for (std::size_t activity = 0; activity < activities_; ++activity) {
    const double likelihood = day_->likelihood(activity, mem.variable, mem.value);
    for (std::size_t slice = first; slice < weighed_end; ++slice) {
      evidence_[slice * activities_ + activity] *= likelihood;
    }
    if (emitted || !mem.whole || likelihood == 0) continue;
    if (first > 0) evidence_[(first - 1) * activities_ + activity] *= ruled_out;
    if (end < slices()) evidence_[end * activities_ + activity] *= ruled_out;
  }
}

std::size_t DayPosterior::period_row(std::size_t slice) const {
  return day_->periods_[(cuts_[slice] - day_->span_.from) / day_->tick_] * activities_;
}

void DayPosterior::find_transition(std::size_t slice, Transition& transition) const {
  const std::size_t row = period_row(slice);
  const double elapsed = seconds(cuts_[slice + 1] - cuts_[slice - 1]) / 2;
  const float* rates = &day_->table_->hazard[row];
  transition.leaving.resize(activities_);
  for (std::size_t activity = 0; activity < activities_; ++activity) {
    transition.leaving[activity] = std::min(max_leaving, rates[activity] * elapsed);
  }
  transition.lift = &day_->table_->start_lift[row];
  transition.normaliser = &day_->normaliser_[row];
}

void DayPosterior::forward() {
  const auto& table = *day_->table_;
  beliefs_.assign(evidence_.size(), 0);
  Transition transition;
  for (std::size_t slice = 0; slice < slices(); ++slice) {
    double* now = &beliefs_[slice * activities_];
    if (slice == 0) {
      std::copy_n(&table.occupancy[period_row(0)], activities_, now);
    } else {
      find_transition(slice, transition);
      const double* before = now - activities_;
      double backoff = 0;
      for (std::size_t from = 0; from < activities_; ++from) {
        if (before[from] == 0) continue;
        const double left = before[from] * transition.leaving[from] * transition.normaliser[from];
        backoff += left * day_->backoff_[from];
        for (const auto& next : table.successors[from]) now[next.to] += left * next.probability;
      }
      for (std::size_t to = 0; to < activities_; ++to) {
        now[to] = (now[to] + backoff * table.start_share[to]) * transition.lift[to] +
                  before[to] * (1 - transition.leaving[to]);
      }
    }
    for (std::size_t i = 0; i < activities_; ++i) now[i] *= evidence_[slice * activities_ + i];
    require_possible(normalise({now, activities_}) != 0);
  }
}

void DayPosterior::backward() {
  const auto& table = *day_->table_;
  std::vector<double> later(activities_, 1);
  std::vector<double> lifted(activities_);
  Transition transition;
  for (std::size_t slice = slices() - 1; slice > 0; --slice) {
    find_transition(slice, transition);
    double backed_off = 0;
    for (std::size_t to = 0; to < activities_; ++to) {
      later[to] *= evidence_[slice * activities_ + to];
      lifted[to] = later[to] * transition.lift[to];
      backed_off += lifted[to] * table.start_share[to];
    }
    double* belief = &beliefs_[(slice - 1) * activities_];
    for (std::size_t from = 0; from < activities_; ++from) {
      if (belief[from] == 0) {
        later[from] = 0;
        continue;
      }
      double moved = backed_off * day_->backoff_[from];
      for (const auto& next : table.successors[from]) moved += next.probability * lifted[next.to];
      later[from] = (1 - transition.leaving[from]) * later[from] +
                    transition.leaving[from] * transition.normaliser[from] * moved;
      belief[from] *= later[from];
    }
    normalise(later);
    normalise({belief, activities_});
  }
}

std::vector<std::uint32_t> DayPosterior::viterbi() const {
  const auto& table = *day_->table_;
  std::vector<double> ways(activities_);
  Transition transition;
  const auto maximise = [&](std::size_t slice, const auto& score, auto& next, auto* origin) {
    find_transition(slice, transition);
    std::fill(next.begin(), next.end(), 0);
    for (std::size_t from = 0; from < activities_; ++from) {
      for (std::size_t to = 0; to < activities_; ++to) {
        ways[to] = day_->backoff_[from] * table.start_share[to];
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
  const float* start = &table.occupancy[period_row(0)];
  return viterbi_path(slices(), std::vector<double>(start, start + activities_), maximise, observe);
}

}  // namespace stemdb::engine::episodes
