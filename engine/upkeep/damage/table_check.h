// Verifies a table's blocks, and that the keys and extents above them hold what they claim.
#pragma once

#include "engine/upkeep/damage/intact_labels.h"

namespace stemdb::engine::upkeep {

/// Adds a fault for each block or branch that fails, with the time that it covers.
void check_table(const query::Source& source, storage::TableId table, const IntactLabels& labels,
                 FaultList& faults);

}  // namespace stemdb::engine::upkeep
