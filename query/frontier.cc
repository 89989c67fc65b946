#include "query/frontier.h"

#include <algorithm>

namespace stemdb::query {

Frontier::Frontier(const Source& source, const Plan& plan, Workspace& space)
    : source_(source), plan_(plan) {
  entries_.reserve(3 * storage::max_children);
  heap_.reserve(3 * storage::max_children);
  for (const storage::Subtree& run : source.table.runs) {
    if (const auto bound = plan.bound(run.extent, space)) {
      push({plan.rank(*bound, run.extent), *bound, run});
    }
  }
}

void Frontier::push(const Entry& entry) {
  heap_.push_back({entry.hope, entries_.size()});
  entries_.push_back(entry);
  std::push_heap(heap_.begin(), heap_.end());
}

std::optional<Frontier::Entry> Frontier::next_block(const std::optional<Rank>& bar,
                                                    Workspace& space) {
  const auto is_hopeful = [&](const Rank& hope) {
    return !bar || !source_.settings.prune || hope.beats(*bar);
  };
  while (!heap_.empty() && is_hopeful(heap_.front().hope)) {
    const Entry entry = entries_[heap_.front().entry];
    std::pop_heap(heap_.begin(), heap_.end());
    heap_.pop_back();
    if (entry.tree.height == 0) return entry;

    const storage::Branch branch{source_.records, entry.tree};
    ChildBounds bounds;
    storage::for_each_bit(plan_.bound_children(branch, space, bounds), [&](std::size_t i) {
      const storage::Subtree child = branch.child(i);
      const Rank hope = plan_.rank(bounds[i], child.extent);
      if (is_hopeful(hope)) push({hope, bounds[i], child});
    });
  }
  return std::nullopt;
}

}  // namespace stemdb::query
