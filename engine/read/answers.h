// Reader's longer answers: a cue's hits as whole events, and a count of what a table holds.
#pragma once

#include <vector>

#include "engine/read/view.h"
#include "query/source/source.h"
#include "stemdb/cue.h"
#include "stemdb/reader.h"
#include "storage/table/table_reader.h"

namespace stemdb::engine {

std::vector<Hit> recall(const query::Source& source, const Cue& cue);
std::vector<EventId> recall_ids(const query::Source& source, const Cue& cue);
std::vector<std::vector<Hit>> recall_each(const query::Source& source, std::span<const Cue> cues);
Explanation explain(const query::Source& source, const Cue& cue, storage::RowAddress address);

Info info_of(const View& view);

}  // namespace stemdb::engine
