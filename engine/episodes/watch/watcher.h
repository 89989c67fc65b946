// What Watcher does: one filter for each actor, fed with events by their labels.
#pragma once

#include "engine/episodes/store/episode_reader.h"
#include "stemdb/episodes.h"

namespace stemdb::engine::episodes {

/// Copies all that it needs.
Watcher make_watcher(const BoundScript& script, const query::ZoneRules& zone);

}  // namespace stemdb::engine::episodes
