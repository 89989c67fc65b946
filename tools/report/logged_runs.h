// An episode as its events have it, for as long as they are stored.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "stemdb/episode_types.h"
#include "stemdb/reader.h"

namespace stemdb::tools {

/// Events that follow each other with one label.
struct LoggedRun {
  std::string label;
  Time from;
  Time to;
};

/// For each of levels_of(layout), its first `most` runs or one more, cut to the episode. Runs may
/// overlap, as events do. Empty if any of the episode's events is gone.
std::optional<std::vector<std::vector<LoggedRun>>> logged_runs(const Reader& store,
                                                               const EpisodeInfo& episode,
                                                               const EpisodeLayout& layout,
                                                               std::size_t most);

}  // namespace stemdb::tools
