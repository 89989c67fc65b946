// Copies the nodes, scripts and episodes of a damaged store that can still be read.
#pragma once

#include <vector>

#include "engine/upkeep/intact_labels.h"
#include "engine/write/draft.h"

namespace stemdb::engine::upkeep {

/// For the schema's field of that position. Returns, by id, which nodes the new store has.
std::vector<bool> salvage_nodes(const query::Source& source, std::size_t field,
                                const IntactLabels& labels, Draft& draft, FaultList& losses);

/// The table of mems is made afresh from the episodes, so mems get new ids.
void salvage_episodes(const std::shared_ptr<const View>& view, const IntactLabels& labels,
                      Draft& draft, FaultList& losses);

}  // namespace stemdb::engine::upkeep
