// Counts time spent, starts and ends by period of the day, and smooths them into rates.
#include "engine/episodes/clock/timetable.h"

#include <algorithm>
#include <cmath>

#include "engine/episodes/model/inference.h"

namespace stemdb::engine::episodes {
namespace {

using storage::Timetable;

constexpr std::size_t max_activities = 512;

// `stemdb_episodes_bench validate` judges a change to these.
constexpr double bandwidth = 1.5;       // The standard deviation of the smoothing kernel.
constexpr double others_weight = 0.05;  // Of everybody's days, in one actor's timetable.
constexpr double prior_ends = 0.3;      // At the all-day rate, in every period.
constexpr double flat_starts = 0.1;     // The share of starts that ignore the clock.
constexpr double prior_successors = 3;  // Spread as all starts are.

struct Counts {
  struct SymbolCounts {
    double seconds = 0;
    double starts = 0;
  };

  explicit Counts(std::size_t count)
      : activities(count), spent(periods_per_day * count), starts(spent), ends(spent) {}

  void add(const Vocabulary& vocabulary, const Trace& trace, query::LocalClock& clock) {
    std::size_t previous = 0;
    for (std::size_t step = 0; step < trace.steps(); ++step) {
      const std::size_t activity = vocabulary.activity(trace, step);
      if (step > 0 && activity != previous) {
        const std::size_t row = local_period(clock, trace.times[step]) * activities;
        ++starts[row + activity];
        ++ends[row + previous];
        ++changes[{previous, activity}];
      }
      previous = activity;
      SymbolCounts& symbol = by_symbol[{activity, trace.symbol(step)}];
      symbol.seconds += trace.duration(step);
      if (step > 0 && trace.symbol(step) != trace.symbol(step - 1)) ++symbol.starts;
      for_each_period(clock, {trace.times[step], trace.times[step + 1]},
                      [&](std::size_t period, Duration length) {
                        spent[period * activities + activity] += seconds(length);
                      });
    }
  }

  void add(const Counts& other, double weight) {
    for (std::size_t cell = 0; cell < spent.size(); ++cell) {
      spent[cell] += weight * other.spent[cell];
      starts[cell] += weight * other.starts[cell];
      ends[cell] += weight * other.ends[cell];
    }
    for (const auto& [change, count] : other.changes) changes[change] += weight * count;
    for (const auto& [key, symbol] : other.by_symbol) {
      by_symbol[key].seconds += weight * symbol.seconds;
      by_symbol[key].starts += weight * symbol.starts;
    }
  }

  [[nodiscard]] std::vector<double> all_day(const std::vector<double>& cells) const {
    std::vector<double> totals(activities);
    for (std::size_t cell = 0; cell < cells.size(); ++cell)
      totals[cell % activities] += cells[cell];
    return totals;
  }

  // Around the clock, keeping the sum.
  [[nodiscard]] std::vector<double> smoothed(const std::vector<double>& cells) const {
    std::vector<double> kernel;
    for (std::size_t shift = 0; shift < periods_per_day; ++shift) {
      const double distance = std::min(shift, periods_per_day - shift) / bandwidth;
      kernel.push_back(std::exp(-distance * distance / 2));
    }
    normalise(kernel);
    std::vector<double> result(cells.size());
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      for (std::size_t shift = 0; shift < periods_per_day; ++shift) {
        result[(cell + shift * activities) % cells.size()] += kernel[shift] * cells[cell];
      }
    }
    return result;
  }

  std::size_t activities;
  std::vector<double> spent;  // By period, then activity.
  std::vector<double> starts;
  std::vector<double> ends;
  std::map<std::pair<std::size_t, std::size_t>, double> changes;
  std::map<std::pair<std::size_t, ValueId>, SymbolCounts> by_symbol;  // By activity and symbol.
};

std::vector<storage::Emission> estimate_emissions(const Counts& counts, std::size_t activity,
                                                  const std::vector<ValueId>& symbols) {
  std::vector<Counts::SymbolCounts> by_symbol;
  double total = 0;
  for (const ValueId symbol : symbols) {
    const auto found = counts.by_symbol.find({activity, symbol});
    by_symbol.push_back(found == counts.by_symbol.end() ? Counts::SymbolCounts{} : found->second);
    total += ++by_symbol.back().seconds;
  }
  std::vector<storage::Emission> emissions;
  emissions.reserve(by_symbol.size());
  for (const auto& [spent, starts] : by_symbol) {
    emissions.push_back({static_cast<float>(spent / total), static_cast<float>(starts / total)});
  }
  return emissions;
}

Timetable estimate(const Script& script, const Counts& counts, LabelCode actor) {
  const std::size_t activities = counts.activities;
  const auto all_spent = counts.all_day(counts.spent);
  const auto all_starts = counts.all_day(counts.starts);
  const auto all_ends = counts.all_day(counts.ends);
  const auto spent = counts.smoothed(counts.spent);
  const auto starts = counts.smoothed(counts.starts);
  const auto ends = counts.smoothed(counts.ends);

  Timetable table{.actor = actor};
  for (std::size_t cell = 0; cell < spent.size(); ++cell) {
    const std::size_t activity = cell % activities;
    // An activity that never took any time is expected to last ten minutes.
    const double mean_stay = (all_spent[activity] + 60) / (all_ends[activity] + 0.1);
    table.hazard.push_back((ends[cell] + prior_ends) / (spent[cell] + prior_ends * mean_stay));
    const double flat = flat_starts * all_starts[activity] + 1;
    table.start_lift.push_back((starts[cell] * periods_per_day + flat) /
                               (all_starts[activity] + flat));
  }
  std::vector<double> shares(activities);
  for (std::size_t row = 0; row < spent.size(); row += activities) {
    for (std::size_t i = 0; i < activities; ++i)
      shares[i] = counts.spent[row + i] + spent[row + i] / 4 + 1;
    normalise(shares);
    table.occupancy.insert(table.occupancy.end(), shares.begin(), shares.end());
  }
  for (std::size_t i = 0; i < activities; ++i) shares[i] = all_starts[i] + 0.1;
  normalise(shares);
  table.start_share.assign(shares.begin(), shares.end());
  table.successors.resize(activities);
  for (const auto& [change, count] : counts.changes) {
    table.successors[change.first].push_back({static_cast<std::uint32_t>(change.second),
                                              count / (all_ends[change.first] + prior_successors)});
  }
  for (std::size_t activity = 0; script.levels() > 0 && activity < activities; ++activity) {
    table.emissions.push_back(
        estimate_emissions(counts, activity, script.routines[activity].symbols));
  }
  return table;
}

}  // namespace

std::vector<Timetable> learn_timetables(const Script& script, const Vocabulary& vocabulary,
                                        const std::vector<Trace>& traces,
                                        query::LocalClock& clock) {
  const std::size_t activities = script.activities();
  if (activities > max_activities) return {};
  Counts everybody(activities);
  for (const Trace& trace : traces) everybody.add(vocabulary, trace, clock);
  std::vector<Timetable> tables{estimate(script, everybody, no_label)};
  for (const auto& days : regulars_of(traces)) {
    Counts own(activities);
    for (const Trace* day : days) own.add(vocabulary, *day, clock);
    own.add(everybody, others_weight * days.size() / traces.size());
    tables.push_back(estimate(script, own, days.front()->actor));
  }
  return tables;
}

double symbol_chance(const Script& script, const Timetable& table, std::size_t routine,
                     ValueId symbol) {
  const auto index = find_symbol(script.routines[routine], symbol);
  return script.noise / script.alphabets.back().size() +
         (index ? (1 - script.noise) * table.emissions[routine][*index].share : 0);
}

double symbol_rate(const Script& script, const Timetable& table, std::size_t routine,
                   ValueId symbol) {
  constexpr double least_rate = 1e-5;
  const auto index = find_symbol(script.routines[routine], symbol);
  return least_rate + (index ? table.emissions[routine][*index].rate : 0);
}

std::vector<double> total_rates(const Timetable& table) {
  std::vector<double> rates;
  for (const auto& emissions : table.emissions) {
    rates.push_back(0);
    for (const auto& emission : emissions) rates.back() += emission.rate;
  }
  return rates;
}

const Timetable& timetable_of(const Script& script, LabelCode actor) {
  return model_of(script.timetables, actor);
}

}  // namespace stemdb::engine::episodes
