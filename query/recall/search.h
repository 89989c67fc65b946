// Exact top-k: a best-first search through a table's keys.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "query/plan/plan.h"
#include "query/recall/best_rows.h"
#include "query/recall/exclusions.h"
#include "query/recall/frontier.h"

namespace stemdb::query {

/// Scans a block, scores the few rows that are left, and offers `best` each that may beat its
/// threshold.
void search_block(const Plan& plan, const storage::Block& block, const Frontier::Entry& entry,
                  const Exclusions& exclusions, BestRows::Handle& best, Workspace& space);

/// Its `k`, and those that its offset skips.
inline std::size_t hits_needed(const Cue& cue) {
  return cue.k + std::min(cue.offset, SIZE_MAX - cue.k);
}

inline void expect_question(const Cue& cue) {
  if (cue.terms.empty() && cue.filters.empty()) refuse("the cue has no term and no filter");
}

/// The cue's hits, best first, including those that its offset skips. `plan` is the cue's.
std::vector<Found> search(const Source& source, const Plan& plan, const Cue& cue, Workspace& space);

}  // namespace stemdb::query
