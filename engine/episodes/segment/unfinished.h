// Events within events: when the inner one ends, the outer one goes on.
#pragma once

#include <utility>
#include <vector>

#include "engine/episodes/segment/cutter.h"

namespace stemdb::engine::episodes {

/// One actor's events that have an end, and that no later one outlasts.
template <class What>
class Unfinished {
 public:
  /// In order of start.
  void add(Time end, What what) {
    while (!events_.empty() && events_.back().first <= end) events_.pop_back();
    events_.emplace_back(end, std::move(what));
  }

  /// Calls `resume(time, what)` for each event that comes to the fore again before `until`.
  void resume_before(Time until, const auto& resume) {
    while (events_.size() > 1 && until - events_.back().first > longest_seam) {
      const Time time = events_.back().first;
      events_.pop_back();
      if (events_.back().first - time > longest_seam) resume(time, events_.back().second);
    }
  }

 private:
  std::vector<std::pair<Time, What>> events_;  // Their ends descend.
};

}  // namespace stemdb::engine::episodes
