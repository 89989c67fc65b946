// The rows of a table as lines of an archive.
#pragma once

#include "engine/upkeep/archive/lines.h"
#include "engine/write/draft.h"

namespace stemdb::engine::upkeep {

void write_rows(std::shared_ptr<const View> table, std::string_view kind, LineWriter& lines);
/// The table's next id is already set.
void restore_rows(LineReader& lines, std::string_view kind, storage::TableId table, Draft& draft);

}  // namespace stemdb::engine::upkeep
