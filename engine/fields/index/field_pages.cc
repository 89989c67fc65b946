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
      memory_(memory) {
  layout.follow(header);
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

const NodeRecord& FieldPages::node(NodeId id) {
  if (!is_live(id)) storage::throw_damaged("node " + std::to_string(id) + " of a field is missing");
  return nodes_.read(id / NodePage::capacity).nodes[id % NodePage::capacity];
}

NodeRecord& FieldPages::edit_node(NodeId id) {
  node(id);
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
