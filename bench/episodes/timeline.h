// What happened in an episode, and how much of it a recollection has right.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stemdb/episode_types.h"
#include "stemdb/event.h"

namespace stemdb::bench {

/// Goals from coarse to fine, then the symbol.
using Labelling = std::vector<std::optional<std::string>>;

struct Run {
  Time from{};
  Time to{};
  Labelling labels{};
};

/// In time order, without holes.
using Timeline = std::vector<Run>;

/// Each event lasts until the next, and the last until `end`. With the layout's `merge`, equal
/// neighbours form one run.
Timeline timeline_of(std::span<const Event> events, const EpisodeLayout& layout, Time end);
Timeline timeline_of(const Reconstruction& episode);

/// The seconds in which the two agree on label number `variable`.
double seconds_right(const Timeline& truth, const Timeline& recalled, std::size_t variable = 0);
/// Whether they have the same steps, whatever their times.
bool same_steps(const Timeline& truth, const Timeline& recalled);

}  // namespace stemdb::bench
