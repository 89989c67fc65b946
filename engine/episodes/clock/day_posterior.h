// What a timetable believes about every moment of a day, given mems.
//
// The day is cut into slices at every few minutes and at the mems' own times, and the activity is a
// Markov chain over the slices whose rates follow the clock. A mem fixes its slices, and if it is a
// whole run it also rules its value out of the slice on either side.
#pragma once

#include <span>
#include <vector>

#include "engine/episodes/clock/day.h"

namespace stemdb::engine::episodes {

class DayPosterior {
 public:
  /// `window` is the day's span, or a part of it that starts and ends in mems that settle. Throws
  /// invalid_argument if no activity agrees with all the mems of some moment.
  DayPosterior(const Day& day, Interval window, std::span<const Mem> mems);
  /// Given all of the day's symbols instead, for a script with goals.
  DayPosterior(const Day& day, const Trace& symbols);

  [[nodiscard]] std::size_t slices() const { return cuts_.size() - 1; }
  /// Each slice's start, and then the end of the last.
  [[nodiscard]] const std::vector<Time>& cuts() const { return cuts_; }
  /// The mem that states the variable throughout the slice, or null.
  [[nodiscard]] const Mem* mem(std::size_t slice, std::size_t variable) const {
    return known_[slice * variables_ + variable];
  }
  void distribution(std::size_t slice, std::size_t variable, std::vector<double>& result) const;

  [[nodiscard]] std::size_t likeliest_activity(Time from, Time to) const;

  /// By slice, then variable: the values along the likeliest sequence of activities.
  [[nodiscard]] std::vector<ValueId> likeliest_course() const;

 private:
  // The step into a slice: each activity's probability of ending, and the period's own rows.
  struct Crossing {
    std::vector<double> leaving;
    const float* pull = nullptr;
    const double* reach = nullptr;
  };

  void slice_up(Interval window, std::span<const Mem> mems);
  void apply(const Mem& mem);
  void cross(std::size_t slice, Crossing& crossing) const;
  [[nodiscard]] std::size_t period_row(std::size_t slice) const;
  void forward();
  void backward();
  void mix(const double* belief, std::size_t variable, std::vector<double>& result) const;

  const Day* day_;
  std::size_t activities_;
  std::size_t variables_;
  std::vector<Time> cuts_;
  std::vector<const Mem*> known_;  // By slice, then variable.
  std::vector<double> evidence_;   // By slice, then activity.
  std::vector<double> beliefs_;    // Likewise.
};

}  // namespace stemdb::engine::episodes
