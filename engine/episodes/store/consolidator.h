// Matches a store's events with its episodes, and makes those that are new or changed.
#pragma once

#include "engine/episodes/store/episode_reader.h"
#include "engine/episodes/store/episode_writer.h"

namespace stemdb::engine::episodes {

/// Episodes belong together if their scripts have the same layout; those of other layouts are left
/// beside them. An episode that is made again keeps its id and its pin. Events that come late to an
/// episode whose events were dropped form an episode of their own.
Consolidation consolidate(EpisodeReader& reader, EpisodeWriter& writer,
                          const ConsolidateOptions& options);

}  // namespace stemdb::engine::episodes
