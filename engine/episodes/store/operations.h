// What is done to all of a store's episodes: cutting, consolidating and forgetting.
#pragma once

#include "engine/episodes/segment/splitter.h"
#include "engine/episodes/store/episode_reader.h"
#include "engine/episodes/store/episode_writer.h"

namespace stemdb::engine::episodes {

struct Cutting {
  Interval interval{};
  GoalStarts goal_starts{};
  /// Whether later events are read, which tell if the interval's last silent days are episodes.
  bool looks_ahead = true;
};

/// Passes each episode that starts in the interval to `sink`, whole. Stored episodes of this layout
/// whose events were dropped are left out, and it returns how many of those start in the interval.
std::uint64_t cut_episodes(EpisodeReader& reader, const Columns& columns, const Cutting& cutting,
                           const std::function<void(const Cut&)>& sink);

/// The episodes to learn from. Leaves out the remains of those whose events were dropped, which it
/// counts in `dropped`, and those still going on unless there is no other.
std::vector<Trace> read_traces(EpisodeReader& reader, const Columns& columns, Interval interval,
                               std::uint64_t* dropped = nullptr);

/// The script, with its habits. One that was stored without them learns them for this reader, from
/// the events that it learned the rest from, or if most of those are gone, from the oldest left.
BoundScript& with_habits(EpisodeReader& reader, ScriptVersion version);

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
