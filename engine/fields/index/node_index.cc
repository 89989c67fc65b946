// Search, insertion and removal in the tree of nodes.
#include "engine/fields/index/node_index.h"

#include <algorithm>
#include <bit>

namespace stemdb::engine::fields {

std::span<const Candidate> NodeIndex::search(const Probe& probe) {
  found_.clear();
  pending_.clear();
  if (pages_.header.live_nodes > 0) pending_.push_back(pages_.header.root_page);
  for (std::size_t next = 0; next < pending_.size(); ++next) {
    const std::uint32_t number = pending_[next];
    pages_.bound_memory();
    const NodeIndexPage& page = read(number);
    for (std::uint32_t passed = entries_matching(page, probe, kernels_); passed != 0;
         passed &= passed - 1) {
      const std::uint32_t entry = std::countr_zero(passed);
      if (page.height == 0) {
        found_.push_back({page.entries[entry], number, entry});
      } else {
        pending_.push_back(page.entries[entry]);
      }
    }
  }
  return found_;
}

std::uint32_t NodeIndex::add_page(NodeIndexPage page) {
  const std::uint32_t number = pages_.header.next_index_page++;
  pages_.index.add(number, std::move(page));
  return number;
}

void NodeIndex::insert(NodeId node, const NodeKey& key) {
  std::uint32_t& root = pages_.header.root_page;
  if (pages_.header.live_nodes == 0) root = add_page(empty_page(0, key.lanes.size()));
  const auto sibling = insert_under(root, node, key, belongs_last(key) ? Radii{} : radii_);
  if (!sibling) return;
  NodeIndexPage parent = empty_page(read(root).height + 1, key.lanes.size());
  append_entry(parent, root, {envelope(read(root))});
  append_entry(parent, sibling->target, sibling->key);
  root = add_page(std::move(parent));
}

// The sums of unrelated embeddings differ too little to rule out a page. Their leaves are all read,
// which is quickest if they are full and were made in turn.
bool NodeIndex::belongs_last(const NodeKey& key) {
  constexpr double most_radii = 2.5;
  if (key.sketches.empty()) return false;
  const NodeIndexPage* last = &read(pages_.header.root_page);
  while (last->height > 0) last = &read(last->entries.back());
  return last->entries.empty() ||
         radii_between(lanes_of(*last, 0), key.lanes, radii_) <= most_radii;
}

// Returns the page's new sibling, if it had to split. With no radii, the node goes last.
std::optional<NodeIndex::Entry> NodeIndex::insert_under(std::uint32_t page, NodeId node,
                                                        const NodeKey& key, Radii radii) {
  const NodeIndexPage& parent = read(page);
  if (parent.height == 0) return add_entry(page, node, key, radii);
  const std::size_t entry = choose_entry(parent, key.lanes, radii);
  const std::uint32_t child = parent.entries[entry];
  const auto sibling = insert_under(child, node, key, radii);
  if (!sibling) {
    if (!covers(parent, entry, key.lanes)) widen(pages_.index.edit(page), entry, key.lanes);
    return std::nullopt;
  }
  set_lanes(pages_.index.edit(page), entry, envelope(read(child)));
  return add_entry(page, sibling->target, sibling->key, radii);
}

std::optional<NodeIndex::Entry> NodeIndex::add_entry(std::uint32_t page, std::uint32_t target,
                                                     const NodeKey& key, Radii radii) {
  NodeIndexPage& edited = pages_.index.edit(page);
  append_entry(edited, target, key);
  pages_.index.reweigh(page);
  if (edited.entries.size() < page_width) return std::nullopt;
  NodeIndexPage sibling = split(edited, radii);
  NodeKey above{envelope(sibling)};
  return Entry{add_page(std::move(sibling)), std::move(above)};
}

void NodeIndex::update(const Candidate& place, const NodeKey& key) {
  set_key(pages_.index.edit(place.page), place.entry, key);
  pages_.index.reweigh(place.page);
}

void NodeIndex::remove(std::span<const NodeId> gone, const LaneTest& may_hold) {
  if (pages_.header.live_nodes > 0) prune(pages_.header.root_page, gone, may_hold);
}

// Returns false if nothing is left of the page.
bool NodeIndex::prune(std::uint32_t page, std::span<const NodeId> gone, const LaneTest& may_hold) {
  const NodeIndexPage old = read(page);
  NodeIndexPage kept = empty_page(old.height, 2 * radii_.size());
  for (std::size_t entry = 0; entry < old.entries.size(); ++entry) {
    const std::uint32_t target = old.entries[entry];
    const NodeKey key = key_of(old, entry);
    if (old.height == 0) {
      if (!std::ranges::binary_search(gone, target)) append_entry(kept, target, key);
    } else if (!may_hold(key.lanes)) {
      append_entry(kept, target, key);
    } else if (prune(target, gone, may_hold)) {
      append_entry(kept, target, {envelope(read(target))});
      pages_.bound_memory();
    }
  }
  if (kept.entries.empty()) {
    pages_.index.erase(page);
    return false;
  }
  if (kept != old) pages_.index.edit(page) = std::move(kept);
  return true;
}

}  // namespace stemdb::engine::fields
