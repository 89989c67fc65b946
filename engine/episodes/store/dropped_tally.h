// The tally of dropped events. For each episode, and each label or node that outlives them in a
// script or a field, it keeps which other labels all of its dropped events had, actor by actor.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "engine/episodes/store/episode_reader.h"
#include "engine/write/draft.h"
#include "storage/derived/dropped_records.h"

namespace stemdb::engine::episodes {

using storage::ColumnCode;
using storage::DroppedGroup;

/// What an episode itself tells of its dropped events: their actor and their time.
DroppedGroup outline_of(const storage::Episode& episode, const Columns& columns);

/// Visits the stored groups of one column, or of storage::episode_column, in order.
void for_each_dropped(const query::Source& source, std::uint32_t column,
                      const std::function<void(DroppedGroup)>& visit);

/// Of every column.
void for_each_dropped(const query::Source& source, const std::function<void(DroppedGroup)>& visit);

/// The columns that the tally reads of an event.
struct TalliedColumns {
  /// For events of the reader's commit that are dropped under the layout of `columns`.
  TalliedColumns(EpisodeReader& reader, const Columns& columns);

  std::vector<std::uint32_t> labels;
  std::set<std::size_t> subjects;  ///< Their labels or nodes outlive events in a script or field.
  std::optional<std::size_t> actor;
};

/// It is held in memory, and its size follows the labels and nodes, not the events.
class DroppedTally {
 public:
  DroppedTally() = default;
  /// The commit's. If that dropped events without a tally, each of its actors may have had any
  /// label that their episodes can recall.
  explicit DroppedTally(EpisodeReader& reader);

  void add(DroppedGroup group);
  /// Counts an event that is being dropped for an episode.
  void add(const storage::Rows& rows, std::size_t row, EpisodeId episode,
           const TalliedColumns& columns);

  void for_each(const std::function<void(const DroppedGroup&)>& visit) const;
  /// `goes` sees each group once.
  void remove_if(const std::function<bool(const DroppedGroup&)>& goes);

  /// As stored, roughly.
  [[nodiscard]] std::size_t bytes() const;
  /// The draft builds on the commit that this was read from.
  void save(Draft& draft) const;

 private:
  using Key = std::pair<ColumnCode, LabelCode>;  // The subject and the actor.

  void assume_from_episodes(EpisodeReader& reader);
  void count(const DroppedGroup& event, std::size_t most_groups);
  void touch(ColumnCode subject);

  std::map<Key, std::vector<DroppedGroup>> groups_;
  std::size_t group_count_ = 0;   // That were ever added.
  std::set<ColumnCode> changed_;  // The first code of each page that is.
};

}  // namespace stemdb::engine::episodes
