// A day, or a part of it, as a Markov chain of activities, with the evidence of mems.
//
// The day is cut into slices at every few minutes and at the mems' own times. With t seconds
// between the middles of two slices,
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

/// Each pointer to doubles leads to one for each activity. For one thread at a time. The day and
/// the mems must outlive it.
class DaySlices {
 public:
  /// `window` starts and ends where the whole day is cut.
  DaySlices(const Day& day, Interval window, std::span<const Mem> mems);

  /// Adds the evidence of all of the day's symbols, for a script with goals.
  void observe(const Trace& symbols);

  [[nodiscard]] std::size_t size() const { return cuts_.size() - 1; }
  [[nodiscard]] std::size_t activities() const { return activities_; }
  /// Each slice's start, and then the end of the last.
  [[nodiscard]] const std::vector<Time>& cuts() const { return cuts_; }
  /// The last slice that starts no later than the time.
  [[nodiscard]] std::size_t slice_at(Time time) const;
  /// The mem that states the variable throughout the slice, or null.
  [[nodiscard]] const Mem* mem(std::size_t slice, std::size_t variable) const {
    return known_[slice * variables_ + variable];
  }

  /// The first slice's weights, given its evidence.
  void start(double* now) const;
  /// A later slice's weights, given its evidence and those of the slice before.
  void advance(std::size_t slice, const double* before, double* now) const;
  /// Turns the likelihood of the evidence after the slice into that of the evidence after the slice
  /// before. That is 0 for activities without weight in `before`.
  void retreat(std::size_t slice, const double* before, double* later) const;
  /// The likeliest sequence of activities, one for each slice.
  [[nodiscard]] std::vector<std::uint32_t> viterbi() const;

 private:
  // The step into a slice: each activity's probability of ending, and the period's own rows.
  struct Transition {
    const double* leaving;
    const float* lift;
    const double* normaliser;
  };

  void apply(const Mem& mem);
  // Valid until the next call.
  [[nodiscard]] Transition transition_into(std::size_t slice) const;

  const Day* day_;
  const Day::Factors* factors_;
  std::size_t activities_;
  std::size_t variables_;
  std::vector<Time> cuts_;
  std::vector<std::size_t> rows_;  // Where each slice's period starts in the day's tables.
  std::vector<const Mem*> known_;  // By slice, then variable.
  std::vector<double> evidence_;   // By slice, then activity.
  // Most steps are like the one before, so leaving_ stays until the row or the seconds differ.
  mutable std::vector<double> leaving_;
  mutable std::size_t leaving_row_ = 0;
  mutable double leaving_elapsed_ = 0;
  mutable std::vector<double> lifted_;
};

}  // namespace stemdb::engine::episodes
