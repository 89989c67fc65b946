#include "query/recall/frontier.h"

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
  if (vacant_.empty()) {
    heap_.push_back({entry.upper_bound, entries_.size()});
    entries_.push_back(entry);
  } else {
    heap_.push_back({entry.upper_bound, vacant_.back()});
    entries_[vacant_.back()] = entry;
    vacant_.pop_back();
  }
  std::push_heap(heap_.begin(), heap_.end());
}

std::optional<Frontier::Entry> Frontier::next_block(const std::optional<Rank>& threshold,
                                                    Workspace& space) {
  while (!heap_.empty() && may_beat(heap_.front().upper_bound, threshold)) {
    const Entry entry = pop();
    if (entry.tree.height == 0) return entry;

    const storage::Branch branch{source_.records, entry.tree};
    ChildBounds bounds;
    storage::for_each_bit(plan_.bound_children(branch, space, bounds), [&](std::size_t i) {
      const storage::Subtree child = branch.child(i);
      const Rank upper_bound = plan_.rank(bounds[i], child.extent);
      if (may_beat(upper_bound, threshold)) push({upper_bound, bounds[i], child});
    });
  }
  return std::nullopt;
}

std::optional<Frontier::Entry> Frontier::ready_block(const std::optional<Rank>& threshold) {
  if (heap_.empty() || entries_[heap_.front().entry].tree.height != 0 ||
      !may_beat(heap_.front().upper_bound, threshold))
    return std::nullopt;
  return pop();
}

Frontier::Entry Frontier::pop() {
  const std::size_t best = heap_.front().entry;
  std::pop_heap(heap_.begin(), heap_.end());
  heap_.pop_back();
  vacant_.push_back(best);
  return entries_[best];
}

}  // namespace stemdb::query
