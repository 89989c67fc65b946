// Decides which of the events that were dropped on consolidation a deletion takes.
//
// A group of them goes if the selection provably takes all of it, or if no episode is left that
// could stand for one of them.
#pragma once

#include <map>
#include <set>

#include "engine/episodes/dropped_tally.h"
#include "engine/episodes/upkeep.h"
#include "engine/upkeep/census.h"
#include "engine/upkeep/group_filter.h"

namespace stemdb::engine::upkeep {

class DroppedFates {
 public:
  using ColumnCode = storage::ColumnCode;

  DroppedFates(const std::shared_ptr<const View>& view, const Deletion& deletion);

  /// The episodes whose every event the selection takes.
  [[nodiscard]] std::set<EpisodeId> selected_episodes() const;
  /// Call it once, before the calls below.
  void decide(const episodes::Erasure& erasure, const DoomedEvents& doomed,
              const Census& survivors);

  /// Whether a dropped event that stays has, or may have, the label or node.
  [[nodiscard]] bool stays(ColumnCode label) const {
    // Its own groups know better than those that only mention it.
    return staying_.contains(label) || (mentioned_.contains(label) && !going_.contains(label));
  }
  /// Whether one that goes has it, or may have.
  [[nodiscard]] bool concerns(ColumnCode label) const { return concerned_.contains(label); }
  /// How many dropped events go, for each label or node that some of them had.
  [[nodiscard]] const std::map<ColumnCode, std::uint64_t>& going() const { return going_; }
  [[nodiscard]] std::uint64_t groups_going() const { return groups_going_; }

  void save(Draft& draft) const { tally_.save(draft); }

 private:
  class EpisodesLeft;

  bool judge(const storage::DroppedGroup& group, const EpisodesLeft& left);
  void judge_untallied_members(const Field& field, const DoomedEvents& doomed,
                               const Census& survivors, const EpisodesLeft& left);

  episodes::Archive archive_;
  episodes::DroppedTally tally_;
  std::optional<GroupFilter> filter_;
  std::map<ColumnCode, std::uint64_t> tallied_;
  std::set<ColumnCode> staying_;    // The subjects of groups that stay,
  std::set<ColumnCode> mentioned_;  // and what those groups share.
  std::set<ColumnCode> concerned_;
  std::map<ColumnCode, std::uint64_t> going_;
  std::uint64_t groups_going_ = 0;
};

}  // namespace stemdb::engine::upkeep
