// What Watcher does: one follower for each actor, fed with events by their labels.
#pragma once

#include "engine/episodes/store/episode_reader.h"
#include "stemdb/episodes.h"

namespace stemdb::engine::episodes {

/// Copies all that it needs. The script must have habits.
Watcher make_watcher(const BoundScript& script, const query::ZoneRules& zone,
                     Duration false_alarms);

}  // namespace stemdb::engine::episodes
