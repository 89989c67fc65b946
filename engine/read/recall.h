// Answers a cue with whole events.
#pragma once

#include <vector>

#include "query/source/source.h"
#include "stemdb/cue.h"
#include "storage/table/table_reader.h"

namespace stemdb::engine {

std::vector<Hit> recall(const query::Source& source, const Cue& cue);
std::vector<std::vector<Hit>> recall_each(const query::Source& source, std::span<const Cue> cues);
Explanation explain(const query::Source& source, const Cue& cue, storage::RowAddress address);

}  // namespace stemdb::engine
