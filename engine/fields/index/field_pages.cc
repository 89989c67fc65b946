// Finds nodes in their pages, and keeps a write's memory within bounds.
#include "engine/fields/index/field_pages.h"

namespace stemdb::engine::fields {

using storage::NodeRecord;

FieldPages::FieldPages(storage::ShelfWriter& shelf, const Layout& layout, std::size_t memory)
    : header(read_header(shelf, layout)),
      index(shelf, [&shelf](std::uint32_t number,
                            NodeIndexPage& page) { read_page(shelf, number, page); }),
      shelf_(shelf),
      nodes_(shelf,
             [this](std::uint32_t number, NodePage& page) {
               read_page(shelf_, number, parts_, page);
               for (const NodeRecord& node : page.nodes) labels_held_ += node.labels.size();
             }),
      parts_(layout.parts),
      memory_(memory) {}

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
  NodePage& page = id % NodePage::capacity == 0 ? nodes_.create(number) : nodes_.edit(number);
  labels_held_ += node.labels.size();
  page.nodes.reserve(NodePage::capacity);
  page.nodes.push_back(std::move(node));
  return id;
}

void FieldPages::flush() {
  if (header.next_node == 0) return;  // The scales may change until there is a node.
  nodes_.flush();
  index.flush();
  shelf_.put(header_place, storage::encode(header));
}

void FieldPages::bound_memory() {
  constexpr std::size_t heap_overhead = 32;
  const std::size_t node_bytes = sizeof(NodeRecord) + heap_overhead + 2 * parts_ * sizeof(double);
  const std::size_t entry_bytes = sizeof(NodeId) + 2 * (parts_ + 1) * sizeof(float);
  const std::size_t bytes = nodes_.held() * NodePage::capacity * node_bytes +
                            index.held() * NodeIndexPage::capacity * entry_bytes +
                            labels_held_ * sizeof(storage::NodeLabel);
  if (bytes <= memory_) return;
  flush();
  nodes_.clear();
  index.clear();
  labels_held_ = 0;
}

}  // namespace stemdb::engine::fields
