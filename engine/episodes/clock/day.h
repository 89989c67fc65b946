// One actor's timetable, laid over one episode. In each period of the day,
//
//   successor(i, j) = the listed probability + backoff(i) start_share(j)
//   normaliser(i) = 1 / sum over j of successor(i, j) lift(j)
//   tick_weight(i) = occupancy(i) ^ (tick / 6 hours)
#pragma once

#include <optional>
#include <vector>

#include "engine/episodes/model/inference.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

/// For one thread at a time. The script must outlive it.
class Day {
 public:
  Day(const Script& script, LabelCode actor, Interval span, query::LocalClock& clock);

  [[nodiscard]] const Interval& span() const { return span_; }
  /// The variable's, given one probability for each activity.
  void distribution(const double* belief, std::size_t variable, std::vector<double>& result) const;
  [[nodiscard]] ValueId likeliest_value(std::size_t activity, std::size_t variable) const;

 private:
  friend class DaySlices;
  friend class LumpedDay;

  struct Factors {
    std::vector<double> backoff;       // For each activity, what its successors leave of 1.
    std::vector<double> normaliser;    // By period and activity.
    std::vector<double> tick_weights;  // Likewise.
  };

  // The same ticks under another script's first timetable. Tick weights come from `occupancy`.
  Day(const Day& ticks, const Script& script, const std::vector<float>& occupancy);

  // Found on first use, since a day that is lumped needs none of its own.
  [[nodiscard]] const Factors& factors() const;
  [[nodiscard]] Factors find_factors(const std::vector<float>& occupancy) const;
  // How probable the value is while the activity lasts.
  [[nodiscard]] double likelihood(std::size_t activity, std::size_t variable, ValueId value) const;
  // Whether it is a symbol beneath goals, which no activity rules out.
  [[nodiscard]] bool is_emitted(std::size_t variable) const {
    return variable > 0 && variable == script_->levels();
  }

  const Script* script_;
  const storage::Timetable* table_;
  std::size_t activities_;
  Interval span_;
  Duration tick_;
  std::vector<std::uint8_t> periods_;  // Of each tick.
  mutable std::optional<Factors> factors_;
};

/// The mems from which the day is best recalled. They are runs of the translated target: those that
/// the script never saw, and then each time the one that lowers the cost most, up to the recipe's
/// budget. The cost sums, over variables and half hours, [the likeliest value is wrong] - 0.1 ln
/// P(true value). Under a large script, costs and gains are those of a LumpedDay.
std::vector<Mem> describe_day(const Day& day, const Trace& target, const Recipe& recipe);

}  // namespace stemdb::engine::episodes
