#include "query/recall/frontier.h"

#include <algorithm>

namespace stemdb::query {
namespace {

/// If many of the children share the best bound: those, but for the latest few.
storage::ChildMask earlier_ties(storage::ChildMask children, const ChildBounds& bounds) {
  constexpr int few = 6;
  if (std::popcount(children) <= 2 * few) return 0;
  double best = 0;
  storage::ChildMask ties = 0;
  storage::for_each_bit(children, [&](std::size_t child) { best = std::max(best, bounds[child]); });
  storage::for_each_bit(children, [&](std::size_t child) {
    ties |= storage::ChildMask{bounds[child] == best} << child;
  });
  if (std::popcount(ties) <= 2 * few) return 0;
  for (int i = 0; i < few; ++i) ties &= ~std::bit_floor(ties);
  return ties;
}

}  // namespace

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
  const auto holding = plan_.listed_side(branch, entry.side);
  if (holding) {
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
  if (rest == 0) return;
  rest = plan_.bound_children(branch, rest, entry.side, floor, space, bounds);
  // A search among ties seldom gets past the latest, so the others wait as one entry.
  const bool is_whole = !holding && entry.children == ~storage::ChildMask{0};
  if (const auto earlier = is_whole && !plan_.cued_time() ? earlier_ties(rest, bounds) : 0) {
    const std::size_t last = storage::bits_in(earlier) - 1;
    Rank upper_bound = plan_.rank(bounds[last], entry.tree.extent);
    upper_bound.time = branch.extent(last).max_time;
    push({upper_bound, bounds[last], entry.tree, entry.side, earlier});
    rest &= ~earlier;
  }
  push_children(rest, entry.side);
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
