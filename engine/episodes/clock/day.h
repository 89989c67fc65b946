// One actor's timetable, laid over one episode.
#pragma once

#include <vector>

#include "engine/episodes/segment/trace.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

/// The script must outlive it.
class Day {
 public:
  Day(const Script& script, LabelCode actor, Interval span, query::LocalClock& clock);

  [[nodiscard]] const Interval& span() const { return span_; }
  /// Whether the mem leaves only one activity, so that nothing before it bears on anything after.
  [[nodiscard]] bool settles(const Mem& mem) const;

 private:
  friend class DayPosterior;

  // How probable the value is while the activity lasts.
  [[nodiscard]] double likelihood(std::size_t activity, std::size_t variable, ValueId value) const;
  // How often per second the symbol starts during the activity.
  [[nodiscard]] double rate(std::size_t activity, ValueId symbol) const;
  // Whether it is a symbol beneath goals, which no activity rules out.
  [[nodiscard]] bool is_loose(std::size_t variable) const {
    return variable > 0 && variable == script_->levels();
  }

  const Script* script_;
  const storage::Timetable* table_;
  std::size_t activities_;
  Interval span_;
  Duration tick_;
  std::vector<std::uint8_t> periods_;  // Of each tick.
  std::vector<double> unlisted_;       // For each activity, what its successors leave of 1.
  std::vector<double> reach_;          // By period and activity: 1 / the sum of successor x pull.
  std::vector<double> fitness_;        // Likewise: the weight of a tick spent so.
};

}  // namespace stemdb::engine::episodes
