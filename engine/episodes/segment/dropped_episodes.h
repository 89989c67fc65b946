// Where dropped events were, so that those left are not mistaken for all that happened.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "storage/derived/episode_records.h"

namespace stemdb::engine::episodes {

/// One actor's episodes whose events were dropped.
class DroppedEpisodes {
 public:
  void add(const storage::Episode& episode) {
    const storage::Provenance& events = episode.events;
    ends_.emplace(episode.span.from, episode.span.to);
    episodes_.emplace(events.first.time, events);
    edges_.insert({events.first, events.last});
    longest_ = std::max(longest_, events.last.time - events.first.time);
  }

  [[nodiscard]] bool any(Interval during, const auto& accepts) const {
    return std::any_of(episodes_.lower_bound(during.from - longest_),
                       episodes_.upper_bound(during.to), [&](const auto& entry) {
                         return entry.second.last.time >= during.from && accepts(entry.second);
                       });
  }

  /// Whether the event was one of theirs, though it is still there.
  [[nodiscard]] bool cover(storage::EventPosition event) const {
    return any({event.time, event.time},
               [&](const storage::Provenance& events) { return events.covers(event); });
  }

  [[nodiscard]] bool has_edge_between(storage::EventPosition before,
                                      storage::EventPosition after) const {
    const auto next = edges_.upper_bound(before);
    return next != edges_.end() && *next < after;
  }

  /// Whether the last to start before the midnight goes on after it, as a day of 0.1.0 may.
  [[nodiscard]] bool outlasts(Time midnight) const {
    const auto next = ends_.lower_bound(midnight);
    return next != ends_.begin() && std::prev(next)->second > midnight;
  }

  /// The start of the first that starts at `time` or later.
  [[nodiscard]] std::optional<Time> next_start(Time time) const {
    const auto next = episodes_.lower_bound(time);
    return next == episodes_.end() ? std::nullopt : std::optional{next->first};
  }

 private:
  std::multimap<Time, storage::Provenance> episodes_;  // By first event.
  std::set<storage::EventPosition> edges_;             // Their first and last events.
  std::map<Time, Time> ends_;                          // By start.
  Duration longest_{};
};

}  // namespace stemdb::engine::episodes
