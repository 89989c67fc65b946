// What lies between the starts of events: a pause, or an outer event that outlasts an inner one.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "engine/episodes/segment/row.h"

namespace stemdb::engine::episodes {

/// Follows one actor's events.
template <class What>
class OpenEvents {
 public:
  /// In order of start. An event without an end lasts until the next one.
  void add(Time start, std::optional<Time> end, What what) {
    has_end_ = end.has_value();
    busy_until_ = std::max(busy_until_, end.value_or(start));
    if (!end) return;
    while (!events_.empty() && events_.back().first <= *end) events_.pop_back();
    events_.emplace_back(*end, std::move(what));
  }

  /// Calls `resume(time, what)` for each event that comes to the fore again before `until`, and
  /// then `pause(time)` if all have ended.
  void advance(Time until, const auto& resume, const auto& pause) {
    if (!has_end_) return;
    while (events_.size() > 1 && until - events_.back().first > max_ignored_gap) {
      const Time time = events_.back().first;
      events_.pop_back();
      if (events_.back().first - time > max_ignored_gap) resume(time, events_.back().second);
    }
    if (until - busy_until_ > max_ignored_gap) pause(busy_until_);
  }

  /// Whether advance() would call anything.
  [[nodiscard]] bool changes_before(Time until) const {
    return has_end_ && until - events_.back().first > max_ignored_gap;
  }

  /// The latest start or end so far.
  [[nodiscard]] Time busy_until() const { return busy_until_; }

 private:
  std::vector<std::pair<Time, What>> events_;  // Their ends descend.
  Time busy_until_ = Time::min();
  bool has_end_ = false;  // Of the latest event.
};

}  // namespace stemdb::engine::episodes
