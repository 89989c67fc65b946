// Finds nodes in their pages, and keeps a write's memory within bounds.
#include "engine/fields/index/field_pages.h"

namespace stemdb::engine::fields {

using storage::NodeRecord;

FieldPages::FieldPages(storage::ShelfWriter& shelf, Layout& layout, std::size_t memory)
    : header(read_header(shelf, layout)),
      index(shelf, [&](std::uint32_t number,
                       NodeIndexPage& page) { read_page(shelf, number, layout, page); }),
      shelf_(shelf),
      nodes_(shelf, [&](std::uint32_t number,
                        NodePage& page) { read_page(shelf, number, layout.parts, page); }),
      memory_(memory),
      parts_(layout.parts) {
  if (!header.sketched && std::ranges::any_of(layout.slots, &Slot::sketched)) drop_index();
  layout.follow(header);
}

void FieldPages::drop_index() {
  for (std::uint32_t number = 0; number < header.next_index_page; ++number)
    shelf_.erase(place_of<NodeIndexPage>(number));
  header.next_index_page = header.root_page = header.live_nodes = 0;
  header.sketched = true;
}

bool FieldPages::is_live(NodeId id) {
  const auto& nodes = nodes_.read(id / NodePage::capacity).nodes;
  const std::size_t position = id % NodePage::capacity;
  return position < nodes.size() && nodes[position].events != 0;
}

void FieldPages::for_each_live(const std::function<void(NodeId)>& visit) {
  nodes_.flush();
  for (auto page = next_node_page(shelf_, 0); page; page = next_node_page(shelf_, *page + 1)) {
    bound_memory();
    for (NodeId i = 0, first = *page * NodePage::capacity; i < NodePage::capacity; ++i) {
      if (is_live(first + i)) visit(first + i);
    }
  }
}

// Once memory is nearly full, a page that is only looked at would push out one that is as useful.
const NodeRecord& FieldPages::node(NodeId id) {
  const std::uint32_t number = id / NodePage::capacity;
  if (nodes_.holds(number) || nodes_.bytes() + index.bytes() < memory_ - memory_ / 8) {
    expect_live(is_live(id), id);
    return nodes_.read(number).nodes[id % NodePage::capacity];
  }
  expect_live(find_node(shelf_, id, parts_, loose_node_), id);
  return loose_node_;
}

NodeRecord& FieldPages::edit_node(NodeId id) {
  expect_live(is_live(id), id);
  return nodes_.edit(id / NodePage::capacity).nodes[id % NodePage::capacity];
}

NodeId FieldPages::add_node(NodeRecord node) {
  const NodeId id = header.next_node++;
  const std::uint32_t number = id / NodePage::capacity;
  if (id % NodePage::capacity == 0) nodes_.add(number, {});
  NodePage& page = nodes_.edit(number);
  page.nodes.reserve(NodePage::capacity);
  page.nodes.push_back(std::move(node));
  if (page.nodes.size() == NodePage::capacity) nodes_.reweigh(number);
  return id;
}

void FieldPages::flush() {
  if (header.next_node == 0) return;  // The scales may change until there is a node.
  nodes_.flush();
  index.flush();
  shelf_.put(header_place, storage::encode(header));
}

// Nodes go first: every event needs the tree, but only those that match need a node.
void FieldPages::shrink() {
  const std::size_t target = memory_ - memory_ / 16;
  nodes_.shrink_to(std::max(target - std::min(target, index.bytes()), memory_ / 8));
  index.shrink_to(target - nodes_.bytes());
}

}  // namespace stemdb::engine::fields
