// Deletes the events of consolidated episodes, and accounts for what that loses and gains.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "engine/episodes/segment/cut.h"
#include "engine/episodes/store/episode_reader.h"
#include "engine/episodes/store/episode_writer.h"

namespace stemdb::engine::episodes {

/// Its arguments must outlive it.
class Dropper {
 public:
  Dropper(EpisodeReader& reader, EpisodeWriter& writer, const Columns& columns);

  /// `episode` stands in for the events of `cut`, whose steps are `trace`. An event that lasts
  /// through several days goes with the last of them to be dropped.
  void add(const Cut& cut, const Trace& trace, const storage::Episode& episode);
  Consolidation::Drop finish();

 private:
  [[nodiscard]] bool is_needed(const Row& row) const;
  void note_day(const storage::Episode& episode);
  void flush();
  void note_events();
  void mark_other_layouts();

  EpisodeReader& reader_;
  EpisodeWriter& writer_;
  const Columns& columns_;
  TalliedColumns tallied_;
  DroppedTally tally_;
  std::size_t tally_bytes_;  // Before this drop.
  // By actor and midnight, the newest event that the day knew of.
  std::map<std::pair<LabelCode, Time>, EventId> dropped_days_;
  storage::RowSet events_;
  std::unordered_map<EventId, EpisodeId> episode_of_;  // For each of events_.
  std::set<std::size_t> filled_;  // The columns in which some dropped event had a value.
  double seconds_ = 0;
  double seconds_recalled_ = 0;
  Consolidation::Drop drop_;
};

}  // namespace stemdb::engine::episodes
