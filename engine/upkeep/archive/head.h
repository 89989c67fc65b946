// The lines that all others rely on: the schema, the highest ids, the properties and the labels.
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

void write_head(const query::Source& source, LineWriter& lines);
StoreLine read_store_line(LineReader& lines);
/// The draft is of an empty store with that schema.
void restore_head(const StoreLine& store, LineReader& lines, Draft& draft);

}  // namespace stemdb::engine::upkeep
