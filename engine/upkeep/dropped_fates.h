// Decides which of the events that were dropped on consolidation a deletion takes, and with them
// which of the episodes and mems that stand for them.
//
// A group of such events goes if the selection provably takes all of it, or if no episode is left
// that could stand for one of them. An episode or a mem goes once no group that stays could support
// it.
#pragma once

#include <map>
#include <set>

#include "engine/episodes/store/dropped_tally.h"
#include "engine/episodes/upkeep/upkeep.h"
#include "engine/upkeep/census.h"
#include "engine/upkeep/episodes_left.h"
#include "engine/upkeep/group_filter.h"

namespace stemdb::engine::upkeep {

class DroppedFates {
 public:
  using ColumnCode = storage::ColumnCode;

  DroppedFates(const std::shared_ptr<const View>& view, const Deletion& deletion);

  /// Adds to `erasure`. Call it once, before the calls below.
  void decide(episodes::Erasure& erasure, const DoomedEvents& doomed, const Census& survivors);

  /// Whether a dropped event that stays has, or may have, the label or node.
  [[nodiscard]] bool stays(ColumnCode label) const;
  /// Whether one that goes has it, or may have.
  [[nodiscard]] bool concerns(ColumnCode label) const { return concerned_.contains(label); }
  [[nodiscard]] bool concerns_any() const { return !concerned_.empty(); }
  /// How many dropped events go, for each label or node that some of them had.
  [[nodiscard]] const std::map<ColumnCode, std::uint64_t>& going() const { return going_; }
  [[nodiscard]] std::uint64_t groups_going() const { return groups_going_; }
  /// They stay, though some of their events go, or may. Ascending.
  [[nodiscard]] const std::vector<EpisodeId>& kept_episodes() const { return kept_episodes_; }

  void save(Draft& draft) const { tally_.save(draft); }

 private:
  struct Verdict {
    storage::LabelCode code;
    Interval span;
    Taken taken;
  };

  [[nodiscard]] Taken selected(const storage::DroppedGroup& group) const;
  void note(const storage::DroppedGroup& group, Taken taken);
  std::vector<storage::Episode> take_selected_episodes(episodes::Erasure& erasure);
  bool has_verdict(const storage::Episode& episode, std::size_t variable, const auto& accepts);
  void take_unsupported(const storage::Episode& episode, episodes::Erasure& erasure);
  void judge_untallied_members(const Field& field, const DoomedEvents& doomed,
                               const Census& survivors, const EpisodesLeft& left);

  episodes::EpisodeReader archive_;
  episodes::DroppedTally tally_;
  std::optional<GroupFilter> filter_;
  std::map<std::pair<std::size_t, storage::LabelCode>, std::vector<Verdict>> by_column_and_actor_;
  std::map<ColumnCode, std::uint64_t> tallied_;
  std::set<ColumnCode> staying_;    // The subjects of groups that stay,
  std::set<ColumnCode> mentioned_;  // and what those groups share.
  std::set<ColumnCode> concerned_;
  std::map<ColumnCode, std::uint64_t> going_;
  std::uint64_t groups_going_ = 0;
  std::vector<EpisodeId> kept_episodes_;
};

}  // namespace stemdb::engine::upkeep
