// Reads a field's records, and checks them against the field's shape.
#include "engine/fields/index/field_records.h"

#include "engine/fields/art/lanes.h"

namespace stemdb::engine::fields {
namespace {

template <class Record>
bool read(const storage::Shelf& shelf, std::uint64_t place, Record& record) {
  const auto stored = shelf.find(place);
  if (stored) storage::decode(*stored, record);
  return stored.has_value();
}

void expect_parts(const storage::NodeRecord& node, std::size_t parts) {
  storage::expect(node.bounds.size() == (node.events == 0 ? 0 : 2 * parts),
                  "a node does not fit its field's channels");
}

bool fits_layout(const NodeIndexPage& page, const Layout& layout) {
  auto own = page.sketches.begin();
  for (const Slot& slot : layout.slots) {
    if (!slot.sketched || page.height > 0) continue;
    if (own == page.sketches.end() || own->sizes.size() != page.entries.size() ||
        own->sums.size() != sum_count(slot) * NodeIndexPage::capacity ||
        own->corners.size() != code_count(slot) * page.entries.size() ||
        (!own->widths.empty() && own->widths.size() != own->corners.size())) {
      return false;
    }
    ++own;
  }
  return own == page.sketches.end() &&
         page.weights.size() == lane_count(layout) * NodeIndexPage::capacity;
}

}  // namespace

FieldHeader read_header(const storage::Shelf& shelf, const Layout& layout) {
  FieldHeader header;
  if (!read(shelf, header_place, header)) header = layout.first_header();
  storage::expect(header.scales.size() == layout.parts, "a field's scales do not fit its channels");
  return header;
}

void put_first_header(storage::ShelfWriter& shelf, const Layout& layout) {
  shelf.put(header_place, storage::encode(read_header(shelf, layout)));
}

std::optional<std::uint32_t> next_node_page(const storage::Shelf& shelf, std::uint32_t number) {
  for (auto place = shelf.next(place_of<NodePage>(number)); place; place = shelf.next(*place + 1)) {
    storage::expect(*place / 2 <= no_node / NodePage::capacity || *place % 2 == 0,
                    "a page of nodes is out of place");
    if (*place % 2 == 1) return *place / 2;
  }
  return std::nullopt;
}

void put_page(storage::ShelfWriter& shelf, std::uint32_t number, const NodePage& page) {
  if (page.is_spent()) return shelf.erase(place_of<NodePage>(number));
  shelf.put(place_of<NodePage>(number), storage::encode(page));
}

void put_page(storage::ShelfWriter& shelf, std::uint32_t number, const NodeIndexPage& page) {
  shelf.put(place_of<NodeIndexPage>(number), storage::encode(page));
}

void read_page(const storage::Shelf& shelf, std::uint32_t number, std::size_t parts,
               NodePage& page) {
  if (!read(shelf, place_of<NodePage>(number), page)) page.nodes.assign(NodePage::capacity, {});
  for (const storage::NodeRecord& node : page.nodes) expect_parts(node, parts);
}

void read_page(const storage::Shelf& shelf, std::uint32_t number, const Layout& layout,
               NodeIndexPage& page) {
  storage::expect(read(shelf, place_of<NodeIndexPage>(number), page),
                  "a page of a field's index is missing");
  storage::expect(fits_layout(page, layout), "a page of a field's index does not fit its channels");
}

void read_node(const storage::Record& page, NodeId id, std::size_t parts,
               storage::NodeRecord& node) {
  storage::decode(page, id % NodePage::capacity, node);
  expect_parts(node, parts);
}

bool find_node(const storage::Shelf& shelf, NodeId id, std::size_t parts,
               storage::NodeRecord& node) {
  const auto page = shelf.find(place_of<NodePage>(id / NodePage::capacity));
  if (page) read_node(*page, id, parts, node);
  return page && node.events != 0;
}

void expect_live(bool is_live, NodeId id) {
  if (!is_live) storage::throw_damaged("node " + std::to_string(id) + " of a field is missing");
}

}  // namespace stemdb::engine::fields
