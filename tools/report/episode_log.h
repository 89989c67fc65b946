// An episode as its events have it, for as long as they are stored.
#pragma once

#include <optional>
#include <vector>

#include "stemdb/reader.h"
#include "tools/output/outline.h"

namespace stemdb::tools {

struct EpisodeLog {
  /// The runs of events with one label, by level and then by time. An event that outlasts a later
  /// one resumes after it, so the runs of a level do not overlap.
  std::vector<OutlineRow> rows{};
  bool has_grown = false;  ///< Events were added after the episode was made.
};

/// Empty if the episode has fewer events than it had.
std::optional<EpisodeLog> read_log(const Reader& store, const EpisodeInfo& episode,
                                   const EpisodeLayout& layout);

}  // namespace stemdb::tools
