#include "engine/episodes/segment/bounds.h"

#include <algorithm>
#include <utility>

namespace stemdb::engine::episodes {

Interval local_day(const query::ZoneRules& zone, Time time) {
  const auto day = zone.day_of(time);
  const Time next = zone.start_of(day + std::chrono::days{1});
  // Where clocks go back across midnight, a date comes round twice.
  return {std::min(time, zone.start_of(day)), std::max(time + Duration{1}, next)};
}

bool Bounds::starts_episode(Time time, std::optional<Time> end, bool bound_changed) {
  const bool starts =
      !std::exchange(started_, true) || (deadline_ ? time > *deadline_ : bound_changed);
  if (bound_ == EpisodeLayout::Bound::gap) {
    deadline_ = std::max(deadline_.value_or(time), end.value_or(time) + gap_);
  } else if (starts && bound_ == EpisodeLayout::Bound::day) {
    deadline_ = local_day(zone_, time).to - Duration{1};
  }
  return starts;
}

}  // namespace stemdb::engine::episodes
