// Lays a timetable over a day, and reads the likelihood of values from it.
#include "engine/episodes/clock/day.h"

#include <algorithm>
#include <cmath>

#include "engine/episodes/clock/timetable.h"

namespace stemdb::engine::episodes {
namespace {

constexpr Duration usual_tick = std::chrono::minutes{3};
constexpr std::int64_t max_ticks = 2000;  // An event may last far beyond its day.
// Rates alone would let an activity go on at hours when it was never seen. So each stretch of this
// length counts as one observation of what is usual then.
constexpr double seconds_per_occupancy = 21'600;

}  // namespace

Day::Day(const Script& script, LabelCode actor, Interval span, query::LocalClock& clock)
    : script_(&script),
      table_(&timetable_of(script, actor)),
      activities_(script.activities()),
      span_(span),
      tick_(std::max(usual_tick, (span.to - span.from) / max_ticks)) {
  for (Time time = span.from; time < span.to; time += tick_) {
    periods_.push_back(local_period(clock, time));
  }
}

Day::Day(const Day& ticks, const Script& script, const std::vector<float>& occupancy)
    : script_(&script),
      table_(&script.timetables.front()),
      activities_(script.activities()),
      span_(ticks.span_),
      tick_(ticks.tick_),
      periods_(ticks.periods_),
      factors_(find_factors(occupancy)) {}

const Day::Factors& Day::factors() const {
  if (!factors_) factors_ = find_factors(table_->occupancy);
  return *factors_;
}

Day::Factors Day::find_factors(const std::vector<float>& occupancy) const {
  Factors factors;
  auto& [backoff, normaliser, tick_weights] = factors;
  for (const double share : occupancy) {
    tick_weights.push_back(std::pow(share, seconds(tick_) / seconds_per_occupancy));
  }
  for (const auto& successors : table_->successors) {
    backoff.push_back(1);
    for (const auto& successor : successors) backoff.back() -= successor.probability;
  }
  for (std::size_t row = 0; row < table_->start_lift.size(); row += activities_) {
    const float* lift = &table_->start_lift[row];
    double mean_lift = 0;
    for (std::size_t to = 0; to < activities_; ++to)
      mean_lift += double{table_->start_share[to]} * lift[to];
    for (std::size_t from = 0; from < activities_; ++from) {
      double sum = backoff[from] * mean_lift;
      for (const auto& next : table_->successors[from]) sum += next.probability * lift[next.to];
      normaliser.push_back(1 / sum);
    }
  }
  return factors;
}

double Day::likelihood(std::size_t activity, std::size_t variable, ValueId value) const {
  if (script_->levels() == 0) return activity == value ? 1 : 0;
  const auto& routine = script_->routines[activity];
  if (!is_emitted(variable)) return routine.goals[variable] == value ? 1 : 0;
  return symbol_chance(*script_, *table_, activity, value);
}

void Day::distribution(const double* belief, std::size_t variable,
                       std::vector<double>& result) const {
  if (script_->levels() == 0) return result.assign(belief, belief + activities_);
  const std::size_t size = script_->alphabets[variable].size();
  const bool emitted = is_emitted(variable);
  result.assign(size, emitted ? script_->noise / size : 0);
  for (std::size_t activity = 0; activity < activities_; ++activity) {
    const auto& routine = script_->routines[activity];
    if (!emitted) result[routine.goals[variable]] += belief[activity];
    if (!emitted || belief[activity] == 0) continue;
    const double weight = (1 - script_->noise) * belief[activity];
    for (std::size_t i = 0; i < routine.symbols.size(); ++i) {
      result[routine.symbols[i]] += weight * table_->emissions[activity][i].share;
    }
  }
}

ValueId Day::likeliest_value(std::size_t activity, std::size_t variable) const {
  std::vector<double> certain(activities_);
  certain[activity] = 1;
  std::vector<double> values;
  distribution(certain.data(), variable, values);
  return likeliest(values).value;
}

}  // namespace stemdb::engine::episodes
