// Decides which of the events that were dropped on consolidation a deletion takes, and with them
// which of the episodes and mems that stand for them.
//
// A group of such events goes if the selection provably takes all of it, or if no episode is left
// that could stand for one of them. An episode or a mem goes once no group that stays could support
// it.
#pragma once

#include <map>

#include "engine/episodes/store/dropped_tally.h"
#include "engine/upkeep/derived/episodes/episodes_left.h"
#include "engine/upkeep/derived/episodes/erasure.h"
#include "engine/upkeep/derived/episodes/group_filter.h"
#include "engine/upkeep/erase/deletion_plan.h"

namespace stemdb::engine::upkeep {

class DroppedFates {
 public:
  DroppedFates(episodes::EpisodeReader& reader, DeletionPlan& plan);

  /// Adds to `erasure`, and fills the plan's `dropped` and what its report says of the tally.
  void decide(Erasure& erasure);
  void save(Draft& draft) const { tally_.save(draft); }

 private:
  struct Verdict {
    storage::LabelCode code;
    Interval span;
    Taken taken;
  };

  [[nodiscard]] Taken selected(const storage::DroppedGroup& group) const;
  void note(const storage::DroppedGroup& group, Taken taken);
  std::vector<storage::Episode> take_selected_episodes(Erasure& erasure);
  bool has_verdict(const storage::Episode& episode, std::size_t variable, const auto& accepts);
  void take_unsupported(const storage::Episode& episode, Erasure& erasure);
  void judge_untallied_members(const Field& field, const EpisodesLeft& left);

  episodes::EpisodeReader& reader_;
  DeletionPlan& plan_;
  episodes::DroppedTally tally_;
  std::optional<GroupFilter> filter_;
  std::map<std::pair<std::size_t, storage::LabelCode>, std::vector<Verdict>> by_column_and_actor_;
  std::map<ColumnCode, std::uint64_t> tallied_;
};

}  // namespace stemdb::engine::upkeep
