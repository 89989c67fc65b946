// Where time or a channel ends an episode.
#pragma once

#include <optional>

#include "query/source/zone.h"
#include "stemdb/episode_types.h"

namespace stemdb::engine::episodes {

/// A longer time without an event is a break in an actor's history, of which nothing is said.
inline constexpr Duration longest_silence = std::chrono::days{limits::silent_days + 1};

/// The local day that holds `time`, up to the start of the next.
Interval local_day(const query::ZoneRules& zone, Time time);

/// Tells where one actor's episodes end. It leaves the ends of goals to the script.
class Bounds {
 public:
  Bounds(const EpisodeLayout& layout, query::ZoneRules zone)
      : bound_(layout.bound), gap_(layout.gap), zone_(std::move(zone)) {}

  /// Takes the actor's next event, and returns whether it starts an episode.
  bool starts_episode(Time time, std::optional<Time> end, bool bound_changed);
  /// The latest time at which an event would join the episode. Empty if time does not bound it.
  [[nodiscard]] std::optional<Time> deadline() const { return deadline_; }

 private:
  EpisodeLayout::Bound bound_;
  Duration gap_;
  query::ZoneRules zone_;
  bool started_ = false;
  std::optional<Time> deadline_;
};

}  // namespace stemdb::engine::episodes
