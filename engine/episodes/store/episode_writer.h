// Changes episodes, and keeps the table of mems in step with them.
#pragma once

#include "engine/episodes/segment/columns.h"
#include "engine/episodes/store/dropped_tally.h"
#include "engine/write/draft.h"
#include "storage/derived/episode_shelf.h"

namespace stemdb::engine::episodes {

/// Whether the mem belongs in the table of mems. One of a pause, or of a goal that the script only
/// guessed, does not: it says nothing that an event said.
bool gets_row(const Mem& mem, const storage::Episode& episode, const Columns& columns);

/// Without a draft it changes nothing, which makes a preview of any change.
class EpisodeWriter {
 public:
  explicit EpisodeWriter(Draft* draft);

  /// Gives it an id if it has none, and its mems their rows.
  void add(storage::Episode& episode, const Columns& columns);
  /// Stores an episode that has only changed its flags, or lost mems through remove().
  void update(const storage::Episode& episode);
  /// Takes the mems that `goes` accepts from the episode, with what was found of their labels. Its
  /// recall is then no longer exact. Returns how many.
  std::size_t remove(storage::Episode& episode, const std::function<bool(const Mem&)>& goes);
  void erase(storage::Episode episode);
  void remove_events(const storage::RowSet& events);
  void save(const DroppedTally& tally);

  /// Must come last.
  void flush();

 private:
  void flush_if_large();

  Draft* draft_;
  std::optional<storage::EpisodeShelfWriter> episodes_;
  storage::Rows added_;
  storage::RowSet removed_;
};

}  // namespace stemdb::engine::episodes
