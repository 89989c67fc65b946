// Search, insertion and removal in the tree of nodes.
#include "engine/fields/index/node_index.h"

#include <algorithm>
#include <bit>

#include "engine/fields/index/index_page.h"

namespace stemdb::engine::fields {

const NodeIndexPage& NodeIndex::read(std::uint32_t page) {
  const NodeIndexPage& found = pages_.index.read(page);
  storage::expect(found.weights.size() == 2 * radii_.size() * page_width,
                  "a page of a field's index does not fit its channels");
  return found;
}

std::span<const Candidate> NodeIndex::search(const Probe& probe) {
  found_.clear();
  pending_.clear();
  if (pages_.header.live_nodes > 0) pending_.push_back(pages_.header.root_page);
  for (std::size_t next = 0; next < pending_.size(); ++next) {
    const std::uint32_t number = pending_[next];
    const NodeIndexPage& page = read(number);
    std::uint32_t passed =
        kernel_(page.weights.data(), probe.lanes.data(), probe.groups.data(), probe.groups.size());
    passed &= (std::uint64_t{1} << page.entries.size()) - 1;
    for (; passed != 0; passed &= passed - 1) {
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
  pages_.index.create(number) = std::move(page);
  return number;
}

void NodeIndex::insert(NodeId node, std::span<const float> lanes) {
  std::uint32_t& root = pages_.header.root_page;
  if (pages_.header.live_nodes == 0) root = add_page(empty_page(0, lanes.size()));
  const auto sibling = insert_under(root, node, lanes);
  if (!sibling) return;
  NodeIndexPage parent = empty_page(read(root).height + 1, lanes.size());
  append_entry(parent, root, envelope(read(root)));
  append_entry(parent, sibling->target, sibling->lanes);
  root = add_page(std::move(parent));
}

// Returns the page's new sibling, if it had to split.
std::optional<NodeIndex::Entry> NodeIndex::insert_under(std::uint32_t page, NodeId node,
                                                        std::span<const float> lanes) {
  const NodeIndexPage& parent = read(page);
  if (parent.height == 0) return add_entry(page, node, lanes);
  const std::size_t entry = choose_entry(parent, lanes, radii_);
  const std::uint32_t child = parent.entries[entry];
  const auto sibling = insert_under(child, node, lanes);
  if (!sibling) {
    if (!covers(parent, entry, lanes)) widen(pages_.index.edit(page), entry, lanes);
    return std::nullopt;
  }
  set_lanes(pages_.index.edit(page), entry, envelope(read(child)));
  return add_entry(page, sibling->target, sibling->lanes);
}

std::optional<NodeIndex::Entry> NodeIndex::add_entry(std::uint32_t page, std::uint32_t target,
                                                     std::span<const float> lanes) {
  NodeIndexPage& edited = pages_.index.edit(page);
  append_entry(edited, target, lanes);
  if (edited.entries.size() < page_width) return std::nullopt;
  NodeIndexPage sibling = split(edited, radii_);
  std::vector<float> key = envelope(sibling);
  return Entry{add_page(std::move(sibling)), std::move(key)};
}

void NodeIndex::update(const Candidate& place, std::span<const float> lanes) {
  set_lanes(pages_.index.edit(place.page), place.entry, lanes);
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
    const std::vector<float> lanes = lanes_of(old, entry);
    if (old.height == 0) {
      if (!std::ranges::binary_search(gone, target)) append_entry(kept, target, lanes);
    } else if (!may_hold(lanes)) {
      append_entry(kept, target, lanes);
    } else if (prune(target, gone, may_hold)) {
      append_entry(kept, target, envelope(read(target)));
      pages_.bound_memory();
    }
  }
  if (kept.entries.empty()) {
    pages_.index.erase(page);
    return false;
  }
  if (kept.entries != old.entries || kept.weights != old.weights) {
    pages_.index.edit(page) = std::move(kept);
  }
  return true;
}

}  // namespace stemdb::engine::fields
