// Goals that come as events of their own, and are lent to whatever is observed while they last.
#pragma once

#include <span>
#include <vector>

#include "engine/episodes/segment/row.h"

namespace stemdb::engine::episodes {

/// Those of an episode's rows that have goals, no symbol, and some length. It is read forwards.
class GoalSpans {
 public:
  /// The rows are in order, and must outlive it. One without an end lasts until the next with a
  /// goal at its level or above, or else until `open_end`. Without that, it takes no time.
  GoalSpans(std::span<const Row* const> rows, std::optional<Time> open_end);

  [[nodiscard]] bool has(std::size_t row) const { return is_span_[row]; }
  /// Time::min() if there are none.
  [[nodiscard]] Time last_end() const { return last_end_; }

  /// Moves on to `time`, and returns whether a span has started since the last move.
  bool move_to(Time time);
  /// When a span next starts or ends. An end just before `until` or before a start does not count.
  [[nodiscard]] Time next_change(Time until) const;
  /// The span that started last of those that hold now, or null.
  [[nodiscard]] const Row* innermost() const { return open_.empty() ? nullptr : open_.back().row; }
  /// Sets each goal to that of the last to start of the spans and `observed`, which may be null.
  /// An event has no say beneath a goal that it contradicts.
  void lend(const Row* observed, std::span<LabelCode> goals) const;

 private:
  struct Span {
    const Row* row;
    Time to;
  };

  std::vector<bool> is_span_;
  std::vector<Span> waiting_;  // The next to start is last.
  std::vector<Span> open_;     // In order of start, without those that can never show again.
  Time last_end_ = Time::min();
};

}  // namespace stemdb::engine::episodes
