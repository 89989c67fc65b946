// Checks a table's blocks, keys and extents, and copies the events of a damaged one.
#pragma once

#include <functional>
#include <span>

#include "engine/upkeep/damage/intact_labels.h"
#include "engine/write/draft.h"
#include "storage/records/suspect_file.h"

namespace stemdb::engine::upkeep {

/// Adds a fault for each block or branch that fails, with the time that it covers.
void check_table(const query::Source& source, storage::TableId table, const IntactLabels& labels,
                 FaultList& faults);

/// Whether the labels or nodes with these codes in that column are in the new store.
using CodesSurvive = std::function<bool(std::size_t column, std::span<const storage::LabelCode>)>;

/// An event whose id and times are intact is kept, without any value that is not. `source` reads
/// from `file`.
void salvage_events(const storage::SuspectFile& file, const query::Source& source,
                    const CodesSurvive& survive, Draft& draft, FaultList& losses);

}  // namespace stemdb::engine::upkeep
