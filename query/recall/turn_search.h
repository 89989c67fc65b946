// Finds hits one at a time, for a cue under which each depends on all better ones.
#pragma once

#include "query/recall/search.h"

namespace stemdb::query {

/// A block waits in the frontier with the rank of its best row, and is searched again once that is
/// excluded. The source, the plan and the exclusions must outlive it.
class TurnSearch {
 public:
  TurnSearch(const Source& source, const Plan& plan, const Exclusions& exclusions, Workspace& space)
      : source_(source), plan_(plan), exclusions_(exclusions), frontier_(source, plan, space) {}

  /// The best row that the exclusions leave as they now stand. They may only grow.
  std::optional<Found> best(Workspace& space) {
    while (auto entry = frontier_.next_block(std::nullopt, space)) {
      if (exclusions_.excludes(entry->tree.extent)) continue;
      const storage::Block block{source_.records.get(entry->tree.ref)};
      if (entry->row && !exclusions_.excludes(block, *entry->row, space)) {
        frontier_.push(*entry);
        return Found{entry->upper_bound, {entry->tree.ref, *entry->row}};
      }
      BestRows best_row{1};
      BestRows::Handle handle{best_row};
      search_block(plan_, block, *entry, exclusions_, handle, space);
      for (const Found& found : best_row.take()) {
        entry->upper_bound = found.rank;
        entry->row = found.address.row;
        frontier_.push(*entry);
      }
    }
    return std::nullopt;
  }

 private:
  const Source& source_;
  const Plan& plan_;
  const Exclusions& exclusions_;
  Frontier frontier_;
};

}  // namespace stemdb::query
