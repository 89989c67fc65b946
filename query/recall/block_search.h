// Finds the best rows of one block: a scan, then exact scores for the few rows that it leaves.
#pragma once

#include "query/plan/plan.h"
#include "query/recall/best_rows.h"
#include "query/recall/exclusions.h"

namespace stemdb::query {

/// Offers `best` each row that may beat its threshold. `bound` is the plan's for the block.
void search_block(const Plan& plan, const storage::Block& block, const storage::Subtree& tree,
                  double bound, const Exclusions& exclusions, BestRows::Handle& best,
                  Workspace& space);

}  // namespace stemdb::query
