// Learns a script from episodes.
#pragma once

#include <vector>

#include "engine/episodes/segment/trace.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

/// Needs at least one trace. Learns hours and timetables only if given a clock. Leaves the version
/// and layout to the caller. Throws invalid_argument past the limits on symbols and goal paths.
Script learn_script(std::vector<Trace> traces, const LearnOptions& options,
                    query::LocalClock* clock);

}  // namespace stemdb::engine::episodes
