// What is done to all of a store's episodes: cutting, consolidating and forgetting.
#pragma once

#include "engine/episodes/store/episode_reader.h"
#include "engine/episodes/store/episode_writer.h"

namespace stemdb::engine::episodes {

/// Passes each episode that starts in the interval to `sink`, whole. Stored episodes of this layout
/// whose events were dropped are left out, and it returns how many of those start in the interval.
std::uint64_t cut_episodes(EpisodeReader& reader, const Columns& columns, Interval interval,
                           const std::function<void(const Cut&)>& sink);

/// Makes the episodes that are new or changed. Episodes belong together if their scripts have the
/// same layout; those of other layouts are left beside them. An episode that is made again keeps
/// its id and its pin. Events that come late to an episode whose events were dropped form an
/// episode of their own.
Consolidation consolidate(EpisodeReader& reader, EpisodeWriter& writer,
                          const ConsolidateOptions& options);

struct Retirement {
  std::uint64_t events = 0;            ///< That were dropped.
  Time unfinished_from = latest_time;  ///< When the first of the episodes that had to wait starts.
};

/// Consolidates the episodes that were over by `time` with the latest script, and drops their
/// events.
Retirement retire(EpisodeReader& reader, EpisodeWriter& writer, Time time);

/// Deletes the mems whose retention has fallen below a threshold.
Forgetting forget(EpisodeReader& reader, EpisodeWriter& writer, const ForgetOptions& options);

}  // namespace stemdb::engine::episodes
