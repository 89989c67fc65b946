// Where a field's records lie on its shelf, and reading them.
#pragma once

#include <cstdint>
#include <limits>

#include "engine/fields/art/layout.h"
#include "stemdb/event.h"
#include "storage/catalog/root.h"
#include "storage/derived/node_records.h"

namespace stemdb::engine::fields {

using storage::FieldHeader;
using storage::NodeIndexPage;
using storage::NodePage;

/// No node has this id.
inline constexpr NodeId no_node = std::numeric_limits<NodeId>::max();

/// `column` is the field's.
inline storage::ShelfId shelf_of(std::size_t column) {
  return {storage::ShelfKind::nodes, static_cast<std::uint16_t>(column)};
}

/// The two kinds of page alternate, which keeps the shelf dense and so shallow.
inline constexpr std::uint64_t header_place = 0;
template <class Page>
constexpr std::uint64_t place_of(std::uint32_t page) {
  return 2 * std::uint64_t{page} + (std::is_same_v<Page, NodePage> ? 1 : 2);
}

/// If the shelf is empty, the layout's first.
FieldHeader read_header(const storage::Shelf& shelf, const Layout& layout);
/// Makes the layout's scales and coding those of a field that has no node yet.
void put_first_header(storage::ShelfWriter& shelf, const Layout& layout);

/// The first stored page of nodes from `number` on. In those between, every node was removed.
std::optional<std::uint32_t> next_node_page(const storage::Shelf& shelf, std::uint32_t number);

void put_page(storage::ShelfWriter& shelf, std::uint32_t number, const NodePage& page);
void put_page(storage::ShelfWriter& shelf, std::uint32_t number, const NodeIndexPage& page);

/// These throw damaged if the page does not fit the field, or is a missing one of the index.
void read_page(const storage::Shelf& shelf, std::uint32_t number, std::size_t parts,
               NodePage& page);
void read_page(const storage::Shelf& shelf, std::uint32_t number, const Layout& layout,
               NodeIndexPage& page);
/// One node of a stored page.
void read_node(const storage::Record& page, NodeId id, std::size_t parts,
               storage::NodeRecord& node);
/// Reads that node alone. False unless it is live.
bool find_node(const storage::Shelf& shelf, NodeId id, std::size_t parts,
               storage::NodeRecord& node);
/// Throws damaged otherwise.
void expect_live(bool is_live, NodeId id);

}  // namespace stemdb::engine::fields
