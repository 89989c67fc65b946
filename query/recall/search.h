// Exact top-k: a best-first search through a table's keys.
#pragma once

#include <vector>

#include "query/plan/plan.h"

namespace stemdb::query {

/// The cue's hits, best first, including those that its offset skips. `plan` is the cue's.
std::vector<Found> search(const Source& source, const Plan& plan, const Cue& cue, Workspace& space);

}  // namespace stemdb::query
