// Counts time spent, starts and ends by period of the day, and smooths them into rates.
#include "engine/episodes/clock/timetable.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/episodes/steps/chain.h"

namespace stemdb::engine::episodes {
namespace {

using storage::Timetable;

constexpr std::int64_t period_micros = query::micros_per_day / periods_per_day;
constexpr std::size_t max_activities = 512;
constexpr std::size_t max_own_timetables = 64;
constexpr std::size_t days_for_own_timetable = 3;

// `stemdb_episodes_bench validate` judges a change to these.
constexpr double blur_periods = 1.5;    // The standard deviation of the smoothing kernel.
constexpr double others_weight = 0.05;  // Of everybody's days, in one actor's timetable.
constexpr double prior_ends = 0.3;      // At the all-day rate, in every period.
constexpr double flat_pull = 0.1;       // The share of starts that ignore the clock.
constexpr double prior_successors = 3;  // Spread as all starts are.

std::size_t activity_at(const Vocabulary& vocabulary, const Trace& trace, std::size_t step) {
  return trace.levels() == 0 ? trace.symbol(step) : vocabulary.routine(trace, step);
}

struct Counts {
  struct Shown {
    double seconds = 0;
    double starts = 0;
  };

  explicit Counts(std::size_t count)
      : activities(count), spent(periods_per_day * count), starts(spent), ends(spent) {}

  void add(const Vocabulary& vocabulary, const Trace& trace, query::LocalClock& clock) {
    std::size_t previous = 0;
    for (std::size_t step = 0; step < trace.steps(); ++step) {
      const std::size_t activity = activity_at(vocabulary, trace, step);
      if (step > 0 && activity != previous) {
        const std::size_t row = local_period(clock, trace.times[step]) * activities;
        ++starts[row + activity];
        ++ends[row + previous];
        ++changes[{previous, activity}];
      }
      previous = activity;
      Shown& sign = shown[{activity, trace.symbol(step)}];
      sign.seconds += trace.duration(step);
      if (step > 0 && trace.symbol(step) != trace.symbol(step - 1)) ++sign.starts;
      const Time end = std::min(trace.times[step + 1], trace.times[step] + std::chrono::days{1});
      for (Time time = trace.times[step]; time < end;) {
        const std::int64_t of_day = clock.time_of_day(time.time_since_epoch().count());
        const Time until = std::min(end, time + Duration{period_micros - of_day % period_micros});
        spent[of_day / period_micros * activities + activity] += seconds(until - time);
        time = until;
      }
    }
  }

  void add(const Counts& other, double weight) {
    for (std::size_t cell = 0; cell < spent.size(); ++cell) {
      spent[cell] += weight * other.spent[cell];
      starts[cell] += weight * other.starts[cell];
      ends[cell] += weight * other.ends[cell];
    }
    for (const auto& [change, count] : other.changes) changes[change] += weight * count;
    for (const auto& [key, sign] : other.shown) {
      shown[key].seconds += weight * sign.seconds;
      shown[key].starts += weight * sign.starts;
    }
  }

  [[nodiscard]] std::vector<double> all_day(const std::vector<double>& cells) const {
    std::vector<double> totals(activities);
    for (std::size_t cell = 0; cell < cells.size(); ++cell)
      totals[cell % activities] += cells[cell];
    return totals;
  }

  // Around the clock, keeping the sum.
  [[nodiscard]] std::vector<double> blurred(const std::vector<double>& cells) const {
    std::vector<double> kernel;
    for (std::size_t shift = 0; shift < periods_per_day; ++shift) {
      const double distance = std::min(shift, periods_per_day - shift) / blur_periods;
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
  std::map<std::pair<std::size_t, ValueId>, Shown> shown;  // By activity and symbol.
};

std::vector<storage::Sign> estimate_signs(const Counts& counts, std::size_t activity,
                                          const std::vector<ValueId>& symbols) {
  std::vector<Counts::Shown> shown;
  double total = 0;
  for (const ValueId symbol : symbols) {
    const auto found = counts.shown.find({activity, symbol});
    shown.push_back(found == counts.shown.end() ? Counts::Shown{} : found->second);
    total += ++shown.back().seconds;
  }
  std::vector<storage::Sign> signs;
  signs.reserve(shown.size());
  for (const auto& sign : shown) {
    signs.push_back(
        {static_cast<float>(sign.seconds / total), static_cast<float>(sign.starts / total)});
  }
  return signs;
}

Timetable estimate(const Script& script, const Counts& counts, LabelCode actor) {
  const std::size_t activities = counts.activities;
  const auto all_spent = counts.all_day(counts.spent);
  const auto all_starts = counts.all_day(counts.starts);
  const auto all_ends = counts.all_day(counts.ends);
  const auto spent = counts.blurred(counts.spent);
  const auto starts = counts.blurred(counts.starts);
  const auto ends = counts.blurred(counts.ends);

  Timetable table{.actor = actor};
  for (std::size_t cell = 0; cell < spent.size(); ++cell) {
    const std::size_t activity = cell % activities;
    // An activity that never took any time is expected to last ten minutes.
    const double mean_stay = (all_spent[activity] + 60) / (all_ends[activity] + 0.1);
    table.leaving.push_back((ends[cell] + prior_ends) / (spent[cell] + prior_ends * mean_stay));
    const double flat = flat_pull * all_starts[activity] + 1;
    table.pull.push_back((starts[cell] * periods_per_day + flat) / (all_starts[activity] + flat));
  }
  std::vector<double> shares(activities);
  for (std::size_t row = 0; row < spent.size(); row += activities) {
    for (std::size_t i = 0; i < activities; ++i)
      shares[i] = counts.spent[row + i] + spent[row + i] / 4 + 1;
    normalise(shares);
    table.presence.insert(table.presence.end(), shares.begin(), shares.end());
  }
  for (std::size_t i = 0; i < activities; ++i) shares[i] = all_starts[i] + 0.1;
  normalise(shares);
  table.usual.assign(shares.begin(), shares.end());
  table.successors.resize(activities);
  for (const auto& [change, count] : counts.changes) {
    table.successors[change.first].push_back({static_cast<std::uint32_t>(change.second),
                                              count / (all_ends[change.first] + prior_successors)});
  }
  for (std::size_t activity = 0; script.levels() > 0 && activity < activities; ++activity) {
    table.signs.push_back(estimate_signs(counts, activity, script.routines[activity].symbols));
  }
  return table;
}

}  // namespace

std::size_t local_period(query::LocalClock& clock, Time time) {
  return clock.time_of_day(time.time_since_epoch().count()) / period_micros;
}

std::vector<Timetable> learn_timetables(const Script& script, const std::vector<Trace>& traces,
                                        query::LocalClock& clock) {
  const std::size_t activities = script.activities();
  if (activities > max_activities) return {};
  const Vocabulary vocabulary(script);
  Counts everybody(activities);
  std::map<LabelCode, std::vector<const Trace*>> by_actor;
  for (const Trace& trace : traces) {
    everybody.add(vocabulary, trace, clock);
    by_actor[trace.actor].push_back(&trace);
  }
  std::vector<Timetable> tables{estimate(script, everybody, no_label)};
  if (by_actor.size() == 1) return tables;

  std::vector<std::vector<const Trace*>> regulars;
  for (auto& [actor, days] : by_actor) {
    if (days.size() >= days_for_own_timetable) regulars.push_back(std::move(days));
  }
  std::stable_sort(regulars.begin(), regulars.end(),
                   [](const auto& left, const auto& right) { return left.size() > right.size(); });
  regulars.resize(std::min(regulars.size(), max_own_timetables));
  for (const auto& days : regulars) {
    Counts own(activities);
    for (const Trace* day : days) own.add(vocabulary, *day, clock);
    own.add(everybody, others_weight * days.size() / traces.size());
    tables.push_back(estimate(script, own, days.front()->actor));
  }
  return tables;
}

const Timetable& timetable_of(const Script& script, LabelCode actor) {
  const auto own = std::find_if(script.timetables.begin() + 1, script.timetables.end(),
                                [actor](const Timetable& table) { return table.actor == actor; });
  return own == script.timetables.end() ? script.timetables.front() : *own;
}

double clock_surprise(const Script& script, const Vocabulary& vocabulary, const Trace& trace,
                      query::LocalClock& clock) {
  if (script.timetables.empty()) return 0;
  const Timetable& table = timetable_of(script, trace.actor);
  double surprise = 0;
  for (std::size_t step = 1; step < trace.steps(); ++step) {
    const std::size_t activity = activity_at(vocabulary, trace, step);
    if (activity == activity_at(vocabulary, trace, step - 1)) continue;
    const std::size_t row = local_period(clock, trace.times[step]) * table.usual.size();
    surprise += std::max(0.0, -std::log(double{table.pull[row + activity]}));
  }
  return surprise;
}

}  // namespace stemdb::engine::episodes
