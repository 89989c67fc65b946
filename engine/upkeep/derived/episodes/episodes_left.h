// The times that the episodes without events still cover after some of them go.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "engine/episodes/store/episode_reader.h"
#include "storage/derived/dropped_records.h"

namespace stemdb::engine::upkeep {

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

}  // namespace stemdb::engine::upkeep
