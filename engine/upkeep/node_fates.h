// Decides which nodes a deletion removes.
//
// A node goes with its last member. Of members that were dropped on consolidation it knows only how
// many there were and in what time, so they go only when all of that time is deleted.
#pragma once

#include <map>
#include <set>

#include "engine/episodes/upkeep.h"
#include "engine/upkeep/census.h"

namespace stemdb::engine::upkeep {

struct FieldFates {
  std::map<NodeId, std::uint64_t> removed;  ///< With the count of each one's dropped members.
  std::set<NodeId> surviving;               ///< They have, or may have, members that are deleted.
  episodes::CodesInUse of_dropped;          ///< The labels of nodes that keep dropped members.
};

/// In the order of the schema's fields. `in_episodes` is as it will be after the deletion.
std::vector<FieldFates> decide_node_fates(const std::shared_ptr<const View>& view,
                                          const Deletion& deletion, const DoomedEvents& doomed,
                                          const Census& survivors,
                                          const episodes::CodesInUse& in_episodes);

}  // namespace stemdb::engine::upkeep
