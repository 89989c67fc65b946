// The lines that are not of derived data: the head (schema, highest ids, properties and labels),
// and the rows of a table.
#pragma once

#include "engine/upkeep/archive/lines.h"
#include "engine/write/draft.h"
#include "stemdb/episode_types.h"

namespace stemdb::engine::upkeep {

struct StoreLine {
  Schema schema{};
  std::uint64_t last_event = 0;  ///< These are the highest ids ever given out.
  std::uint64_t last_mem = 0;
  ScriptVersion last_script = 0;
  EpisodeId last_episode = 0;
};

void write_head(const query::Source& source, ArchiveWriter& lines);
StoreLine read_store_line(ArchiveReader& lines);
/// The draft is of an empty store with that schema.
void restore_head(const StoreLine& store, ArchiveReader& lines, Draft& draft);

void write_rows(std::shared_ptr<const View> table, std::string_view kind, ArchiveWriter& lines);
/// The table's next id is already set.
void restore_rows(ArchiveReader& lines, std::string_view kind, storage::TableId table,
                  Draft& draft);

}  // namespace stemdb::engine::upkeep
