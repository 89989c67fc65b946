// Lays a timetable over a day, and reads the likelihood of values from it.
#include "engine/episodes/clock/day.h"

#include <algorithm>
#include <cmath>

#include "engine/episodes/clock/timetable.h"

namespace stemdb::engine::episodes {
namespace {

constexpr Duration usual_tick = std::chrono::minutes{3};
constexpr std::int64_t max_ticks = 2000;  // An event may last far beyond its day.
constexpr double least_rate = 1e-5;
// Rates alone would let an activity go on at hours when it was never seen. So each stretch of this
// length counts as one sighting of what is usual then.
constexpr double seconds_per_presence = 21'600;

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
  for (const double share : table_->presence) {
    fitness_.push_back(std::pow(share, seconds(tick_) / seconds_per_presence));
  }
  for (const auto& successors : table_->successors) {
    unlisted_.push_back(1);
    for (const auto& successor : successors) unlisted_.back() -= successor.probability;
  }
  for (std::size_t row = 0; row < table_->pull.size(); row += activities_) {
    const float* pull = &table_->pull[row];
    double usual = 0;
    for (std::size_t to = 0; to < activities_; ++to) usual += double{table_->usual[to]} * pull[to];
    for (std::size_t from = 0; from < activities_; ++from) {
      double sum = unlisted_[from] * usual;
      for (const auto& next : table_->successors[from]) sum += next.probability * pull[next.to];
      reach_.push_back(1 / sum);
    }
  }
}

double Day::likelihood(std::size_t activity, std::size_t variable, ValueId value) const {
  if (script_->levels() == 0) return activity == value ? 1 : 0;
  const auto& routine = script_->routines[activity];
  if (!is_loose(variable)) return routine.goals[variable] == value ? 1 : 0;
  const auto index = find_symbol(routine, value);
  return script_->noise / script_->alphabets.back().size() +
         (index ? (1 - script_->noise) * table_->signs[activity][*index].share : 0);
}

bool Day::settles(const Mem& mem) const {
  if (mem.from == mem.to || is_loose(mem.variable)) return false;
  std::size_t allowed = 0;
  for (std::size_t activity = 0; activity < activities_; ++activity) {
    allowed += likelihood(activity, mem.variable, mem.value) > 0 ? 1 : 0;
  }
  return allowed == 1;
}

double Day::rate(std::size_t activity, ValueId symbol) const {
  const auto index = find_symbol(script_->routines[activity], symbol);
  return least_rate + (index ? table_->signs[activity][*index].rate : 0);
}

}  // namespace stemdb::engine::episodes
