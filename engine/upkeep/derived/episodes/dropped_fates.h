// Decides which of the events that were dropped on consolidation a deletion takes, and with them
// which of the episodes and mems that stand for them.
//
// A group of such events goes if the selection provably takes all of it, or if no episode is left
// that could stand for one of them. An episode or a mem goes once no group that stays could support
// it.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "engine/episodes/store/dropped_tally.h"
#include "engine/episodes/store/episode_reader.h"
#include "engine/upkeep/derived/episodes/group_filter.h"
#include "engine/upkeep/erase/deletion_plan.h"
#include "storage/derived/dropped_records.h"
#include "storage/derived/episode_records.h"

namespace stemdb::engine::upkeep {

/// The times that the episodes without events still cover after some of them go.
class EpisodesLeft {
 public:
  EpisodesLeft(episodes::EpisodeReader& reader, const std::set<EpisodeId>& going);

  /// False if some of those episodes go, and none that stays could stand for an event of the group.
  [[nodiscard]] bool may_hold(const storage::DroppedGroup& group) const;

 private:
  bool any_gone_ = false;
  // By the actor's column, then by the actor, with no_label for all of them. They are in order of
  // start, and each ends where the latest so far does.
  std::map<std::uint32_t, std::map<storage::LabelCode, std::vector<Interval>>> spans_;
};

/// The episodes and mems that a deletion takes.
struct Erasure {
  std::set<EpisodeId> episodes{};  ///< Those that go whole.
  /// Of each other episode that changes, the positions of the mems that go.
  std::map<EpisodeId, std::set<std::size_t>> mems{};
  std::set<EpisodeId> altered{};  ///< Those of them that lose stored events.
  std::uint64_t mem_count = 0;    ///< With those of whole episodes.

  void add_whole(const storage::Episode& episode) {
    const auto earlier = mems.extract(episode.id);
    mem_count += episode.mems.size() - (earlier ? earlier.mapped().size() : 0);
    episodes.insert(episode.id);
  }
  /// It loses its findings.
  void add_touched(const storage::Episode& episode) {
    if (!episode.findings.empty()) mems.try_emplace(episode.id);
  }
  void add_altered(const storage::Episode& episode) {
    mems.try_emplace(episode.id);
    altered.insert(episode.id);
  }
  void add_mem(const storage::Episode& episode, std::size_t position) {
    if (mems[episode.id].insert(position).second) ++mem_count;
  }
};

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
