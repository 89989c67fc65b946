// A deletion that the public API has no use for.
#pragma once

#include "stemdb/upkeep.h"

namespace stemdb::engine::upkeep {

/// As delete_events(), but a selection does not reach what stands in for dropped events.
Deleted delete_stored_events(Writer& writer, const Deletion& deletion);

}  // namespace stemdb::engine::upkeep
