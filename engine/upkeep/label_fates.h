// Decides which labels a deletion erases.
//
// A label stays while an event or an episode has it. Events that were dropped on consolidation
// cannot be asked, so it also stays while a node with such members, or the script that recalls
// them, has it; only deleting that very label from all time overrules those two.
#pragma once

#include <map>
#include <vector>

#include "engine/episodes/upkeep.h"
#include "engine/upkeep/node_fates.h"

namespace stemdb::engine::upkeep {

struct LabelFates {
  /// By column, ascending.
  using Codes = std::map<std::size_t, std::vector<storage::LabelCode>>;

  Codes erased;
  Codes kept;  ///< The deletion concerns them, and no event has them afterwards.
};

/// `in_episodes` is as it will be after `erasure`.
LabelFates decide_label_fates(const std::shared_ptr<const View>& view, const Deletion& deletion,
                              const DoomedEvents& doomed, const Census& survivors,
                              const episodes::Erasure& erasure, episodes::CodesInUse in_episodes,
                              const std::vector<FieldFates>& nodes);

}  // namespace stemdb::engine::upkeep
