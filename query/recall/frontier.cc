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
    open(entry, threshold, space);
  }
  return std::nullopt;
}

void Frontier::open(const Entry& entry, const std::optional<Rank>& threshold, Workspace& space) {
  const storage::Branch branch{source_.records, entry.tree};
  const double floor = threshold ? threshold->score : 0;
  ChildBounds bounds;
  const auto push_children = [&](storage::ChildMask children, Side side) {
    // The latest first, since they win ties and so need not move in the heap.
    for (; children != 0; children &= ~std::bit_floor(children)) {
      const std::size_t i = storage::bits_in(children) - 1;
      const storage::Subtree child = branch.child(i);
      const Rank upper_bound = plan_.rank(bounds[i], child.extent);
      if (may_beat(upper_bound, threshold)) push({upper_bound, bounds[i], child, side});
    }
  };
  storage::ChildMask rest = entry.children & storage::first_bits(branch.size());
  if (const auto holding = plan_.listed_side(branch, entry.side)) {
    const storage::ChildMask listed = plan_.listed_children(branch, *holding);
    push_children(plan_.bound_tracks(branch, *holding, floor, space, bounds) & listed, *holding);
    rest &= ~listed;
    const Side lacking{Side::Rows::lacking, holding->criterion};
    const auto bound = entry.side.rows == Side::Rows::all
                           ? plan_.bound(entry.tree.extent, space, lacking)
                           : std::nullopt;
    if (bound) {
      const double least = std::min(*bound, entry.bound);
      push({plan_.rank(least, entry.tree.extent), least, entry.tree, lacking, listed});
    }
  }
  if (rest != 0)
    push_children(plan_.bound_children(branch, rest, entry.side, floor, space, bounds), entry.side);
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
