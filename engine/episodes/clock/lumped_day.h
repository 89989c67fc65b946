// A day under a smaller script, so that the search for mems does not slow with a script's size.
//
// A variable keeps the values that are true in the day, and their likeliest rivals. If that is at
// most half, one last value stands for all others, and activities that then have the same values
// become one.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/episodes/clock/day.h"

namespace stemdb::engine::episodes {

class LumpedDay {
 public:
  /// Null if the script is small enough as it is. The target is translated.
  static std::unique_ptr<LumpedDay> of(const Day& whole, const Trace& target);

  [[nodiscard]] const Day& day() const { return *day_; }
  /// With the values of the smaller script.
  [[nodiscard]] const Trace& target() const { return target_; }
  /// For each variable, whether its last value stands for many.
  [[nodiscard]] const std::vector<bool>& lumped() const { return lumped_; }

 private:
  static std::vector<double> rivalry(const Day& whole, const Trace& target);
  void lump_activities(const Script& whole);
  void lump_timetable(const Day& whole);
  void lump_successors(const storage::Timetable& old);
  void lump_emissions(const Day& whole);

  std::vector<bool> lumped_;
  std::vector<std::vector<ValueId>> values_;  // By variable: what each old value becomes.
  std::vector<std::uint32_t> activities_;     // Likewise.
  Script script_;                             // Only what a Day reads of it.
  std::optional<Day> day_;
  Trace target_;
};

}  // namespace stemdb::engine::episodes
