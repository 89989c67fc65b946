// The forward pass of a timetable with goals: which activity is going on, from symbols and the
// clock.
#pragma once

#include <vector>

#include "engine/episodes/segment/trace.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

/// Follows one day from its first symbol. Its arguments must outlive it.
class ClockFilter {
 public:
  ClockFilter(const Script& script, LabelCode actor, query::LocalClock& clock, Time time,
              ValueId symbol);

  /// Lets the whole minutes up to `time` pass. Doing so in parts comes to the same.
  void wait(Time time);
  void observe(Time time, ValueId symbol);
  /// A probability for each routine.
  [[nodiscard]] std::vector<double> belief() const;

 private:
  void update(Time time, bool starts_symbol, ValueId symbol);
  void take_symbol(ValueId symbol);

  const Script* script_;
  const storage::Timetable* table_;
  query::LocalClock* clock_;
  Time time_;
  std::vector<double> belief_;
  std::vector<double> total_rates_;  // By routine, of all symbols together.
  std::vector<double> log_shares_;   // By routine, of the latest symbol.
};

}  // namespace stemdb::engine::episodes
