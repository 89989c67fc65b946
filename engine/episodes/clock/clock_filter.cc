// docs/models.md gives the equations.
#include "engine/episodes/clock/clock_filter.h"

#include <cmath>

#include "engine/episodes/clock/timetable.h"
#include "engine/episodes/model/inference.h"
#include "engine/episodes/segment/periods.h"

namespace stemdb::engine::episodes {
namespace live {

// `stemdb_episodes_bench validate` judges a change to these.
constexpr double seconds_per_change = 120;  // An activity ends more readily when a symbol starts.
constexpr double seconds_per_symbol = 1800;
constexpr double seconds_per_occupancy = 3600;
constexpr double rate_weight = 0.2;
constexpr double belief_power = 0.8;
constexpr double share_power = 0.6;

constexpr Duration tick = std::chrono::minutes{1};
constexpr double most_leaving = 0.9;
constexpr double least_likelihood = 1e-6;

}  // namespace live

ClockFilter::ClockFilter(const Script& script, LabelCode actor, query::LocalClock& clock, Time time,
                         ValueId symbol)
    : script_(&script), table_(&timetable_of(script, actor)), clock_(&clock), time_(time) {
  const float* occupancy = &table_->occupancy[local_period(clock, time) * script.activities()];
  belief_.assign(occupancy, occupancy + script.activities());
  total_rates_ = total_rates(*table_);
  take_symbol(symbol);
  update(time, false, symbol);
}

void ClockFilter::wait(Time time) {
  while (time - time_ >= live::tick) update(time_ + live::tick, false, unseen_value);
}

void ClockFilter::observe(Time time, ValueId symbol) {
  wait(time);
  update(time, true, symbol);
  take_symbol(symbol);
}

void ClockFilter::take_symbol(ValueId symbol) {
  log_shares_.resize(belief_.size());
  for (std::size_t routine = 0; routine < belief_.size(); ++routine) {
    log_shares_[routine] = std::log(symbol_chance(*script_, *table_, routine, symbol));
  }
}

void ClockFilter::update(Time time, bool starts_symbol, ValueId symbol) {
  const std::size_t routines = belief_.size();
  const std::size_t row = local_period(*clock_, time) * routines;
  const double elapsed = seconds(time - std::exchange(time_, time));
  const float* lift = &table_->start_lift[row];

  double mean_lift = 0;
  for (std::size_t to = 0; to < routines; ++to)
    mean_lift += table_->start_share[to] * double{lift[to]};
  std::vector<double> entered(routines);
  double backed_off = 0;
  for (std::size_t from = 0; from < routines; ++from) {
    const double exposure = elapsed + (starts_symbol ? live::seconds_per_change : 0);
    const double left =
        belief_[from] * std::min(live::most_leaving, table_->hazard[row + from] * exposure);
    belief_[from] -= left;
    double backoff = 1;
    double sum = 0;
    for (const auto& [to, probability] : table_->successors[from]) {
      backoff -= probability;
      sum += probability * lift[to];
    }
    const double scaled = left / (sum + backoff * mean_lift);
    backed_off += scaled * backoff;
    for (const auto& [to, probability] : table_->successors[from])
      entered[to] += scaled * probability;
  }

  std::vector<double> logs(routines);
  for (std::size_t to = 0; to < routines; ++to) {
    belief_[to] += (entered[to] + backed_off * table_->start_share[to]) * lift[to];
    logs[to] =
        elapsed * (log_shares_[to] / live::seconds_per_symbol +
                   std::log(double{table_->occupancy[row + to]}) / live::seconds_per_occupancy -
                   live::rate_weight * total_rates_[to]);
    if (!starts_symbol) continue;
    logs[to] += live::rate_weight * std::log(symbol_rate(*script_, *table_, to, symbol));
  }
  const double top = *std::max_element(logs.begin() + 1, logs.end());
  belief_[0] = 0;  // The unseen path has no goals to offer.
  for (std::size_t to = 1; to < routines; ++to) {
    belief_[to] *= std::exp(logs[to] - top) + live::least_likelihood;
  }
  normalise(belief_);
}

std::vector<double> ClockFilter::belief() const {
  std::vector<double> shown(belief_.size());
  for (std::size_t routine = 0; routine < shown.size(); ++routine) {
    shown[routine] = std::pow(belief_[routine], live::belief_power) *
                     std::exp(live::share_power * log_shares_[routine]);
  }
  normalise(shown);
  return shown;
}

}  // namespace stemdb::engine::episodes
