// Copies the nodes of a damaged store that can still be read.
#include <fmt/core.h>

#include "engine/fields/art/equations.h"
#include "engine/upkeep/derived/nodes/node_copier.h"
#include "engine/upkeep/derived/nodes/node_data.h"

namespace stemdb::engine::upkeep {
namespace {

using storage::NodePage;
using storage::ShelfKind;
using storage::unless_damaged;

// If its header is lost, the field has the scales now in force, and as many pages as can be found.
storage::FieldHeader header_of(const storage::Shelf& shelf, const fields::Layout& layout,
                               FaultList& losses) {
  storage::FieldHeader header = layout.first_header();
  if (unless_damaged([&] { header = fields::read_header(shelf, layout); })) return header;
  losses.add({fmt::format("the scales and the count of the nodes of '{}'", layout.name)});
  unless_damaged([&] {
    for (auto page = fields::next_node_page(shelf, 0); page;
         page = fields::next_node_page(shelf, *page + 1)) {
      header.next_node = (*page + 1) * NodePage::capacity;
    }
  });
  return header;
}

// Returns, by id, which nodes the new store has.
std::vector<bool> salvage_nodes(const query::Source& source, std::size_t field,
                                const IntactLabels& labels, Draft& draft, FaultList& losses) {
  const storage::Catalog& catalog = source.catalog;
  Schema scaled = catalog.schema;
  unless_damaged([&] {
    scaled = with_sampled_scales(scaled, catalog, source.shelf({ShelfKind::scale_samples}));
  });
  const fields::Layout layout{scaled, catalog.schema.fields[field]};
  const storage::Shelf shelf = source.shelf(fields::shelf_of(catalog.field_columns[field]));
  const storage::FieldHeader header = header_of(shelf, layout, losses);
  NodeCopier copier{draft, field, header.scales, header.rounded};
  std::vector<bool> live;
  for (std::uint32_t number = 0; live.size() < header.next_node; ++number) {
    const std::size_t count = std::min(NodePage::capacity, header.next_node - live.size());
    NodePage page;
    if (!unless_damaged([&] { fields::read_page(shelf, number, layout.parts, page); })) {
      losses.add({fmt::format("nodes {} to {} of '{}'", live.size(), live.size() + count - 1,
                              layout.name)});
      page.nodes.clear();
    }
    page.nodes.resize(count);
    for (storage::NodeRecord& node : page.nodes) {
      fields::forget_labels(layout, node, [&](const fields::Slot& slot, storage::LabelCode code) {
        return !labels.has(catalog.column_of(slot.name).value_or(0), {&code, 1});
      });
      live.push_back(node.events != 0);
      copier.add(std::move(node));
    }
  }
  copier.finish();
  return live;
}

}  // namespace

void NodeData::salvage(Salvage& salvage) const {
  const query::Source& source = salvage.view->source();
  for (std::size_t field = 0; field < source.catalog.field_columns.size(); ++field) {
    salvage.live_ids[source.catalog.field_columns[field]] =
        salvage_nodes(source, field, salvage.labels, salvage.draft, salvage.losses);
  }
}

}  // namespace stemdb::engine::upkeep
