// What a timetable believes about every moment of a day, given mems.
#pragma once

#include <span>
#include <vector>

#include "engine/episodes/clock/day_slices.h"

namespace stemdb::engine::episodes {

class DayPosterior {
 public:
  /// `window` is the day's span, or a part of it that starts and ends in mems that fix the
  /// activity. Throws invalid_argument if no activity agrees with all the mems of some moment.
  DayPosterior(const Day& day, Interval window, std::span<const Mem> mems);
  /// Given all of the day's symbols instead, for a script with goals.
  DayPosterior(const Day& day, const Trace& symbols);

  [[nodiscard]] std::size_t slices() const { return slices_.size(); }
  /// Each slice's start, and then the end of the last.
  [[nodiscard]] const std::vector<Time>& cuts() const { return slices_.cuts(); }
  /// The mem that states the variable throughout the slice, or null.
  [[nodiscard]] const Mem* mem(std::size_t slice, std::size_t variable) const {
    return slices_.mem(slice, variable);
  }
  /// One probability for each activity.
  [[nodiscard]] const double* belief(std::size_t slice) const {
    return &beliefs_[slice * slices_.activities()];
  }

  [[nodiscard]] std::size_t likeliest_activity(Time from, Time to) const;
  /// The likeliest sequence of activities, one for each slice.
  [[nodiscard]] std::vector<std::uint32_t> viterbi() const { return slices_.viterbi(); }

 private:
  void infer();

  DaySlices slices_;
  std::vector<double> beliefs_;  // By slice, then activity.
};

}  // namespace stemdb::engine::episodes
