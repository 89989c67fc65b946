// Cuts a store's events into episodes, around the places where events were dropped.
#pragma once

#include "engine/episodes/store/episode_reader.h"

namespace stemdb::engine::episodes {

/// Passes each episode that starts in the interval to `sink`, whole. Stored episodes of this layout
/// whose events were dropped are left out, and it returns how many of those start in the interval.
std::uint64_t cut_episodes(EpisodeReader& reader, const Columns& columns, Interval interval,
                           const std::function<void(const Cut&)>& sink);

}  // namespace stemdb::engine::episodes
