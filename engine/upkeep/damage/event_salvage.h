// Copies the events of a damaged store that can still be read.
#pragma once

#include <functional>
#include <span>

#include "engine/upkeep/damage/fault_list.h"
#include "engine/write/draft.h"
#include "storage/records/suspect_file.h"

namespace stemdb::engine::upkeep {

/// Whether the labels or nodes with these codes in that column are in the new store.
using CodesSurvive = std::function<bool(std::size_t column, std::span<const storage::LabelCode>)>;

/// An event whose id and times are intact is kept, without any value that is not. `source` reads
/// from `file`.
void salvage_events(const storage::SuspectFile& file, const query::Source& source,
                    const CodesSurvive& survive, Draft& draft, FaultList& losses);

}  // namespace stemdb::engine::upkeep
