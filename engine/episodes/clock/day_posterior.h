// What a timetable believes about every moment of a day, given mems.
//
// The day is cut into slices at every few minutes and at the mems' own times, and the activity is a
// Markov chain over the slices. With t seconds between the middles of two slices,
//
//   leaving(i) = min(0.9, hazard(i) t)
//   P(j | i) = (1 - leaving(i)) [i = j] + leaving(i) successor(i, j) lift(j) normaliser(i)
//
// A mem fixes its slices, and if it is a whole run it also rules its value out of the slice on
// either side.
#pragma once

#include <span>
#include <vector>

#include "engine/episodes/clock/day.h"

namespace stemdb::engine::episodes {

class DayPosterior {
 public:
  /// `window` is the day's span, or a part of it that starts and ends in mems that fix the
  /// activity. Throws invalid_argument if no activity agrees with all the mems of some moment.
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
  /// One probability for each activity.
  [[nodiscard]] const double* belief(std::size_t slice) const {
    return &beliefs_[slice * activities_];
  }

  [[nodiscard]] std::size_t likeliest_activity(Time from, Time to) const;
  /// The likeliest sequence of activities, one for each slice.
  [[nodiscard]] std::vector<std::uint32_t> viterbi() const;

 private:
  // The step into a slice: each activity's probability of ending, and the period's own rows.
  struct Transition {
    std::vector<double> leaving;
    const float* lift = nullptr;
    const double* normaliser = nullptr;
  };

  void slice_up(Interval window, std::span<const Mem> mems);
  void apply(const Mem& mem);
  void find_transition(std::size_t slice, Transition& transition) const;
  [[nodiscard]] std::size_t period_row(std::size_t slice) const;
  void forward();
  void backward();

  const Day* day_;
  std::size_t activities_;
  std::size_t variables_;
  std::vector<Time> cuts_;
  std::vector<const Mem*> known_;  // By slice, then variable.
  std::vector<double> evidence_;   // By slice, then activity.
  std::vector<double> beliefs_;    // Likewise.
};

}  // namespace stemdb::engine::episodes
