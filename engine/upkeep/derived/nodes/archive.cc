// Each field as a line of an archive, followed by its nodes.
#include "engine/fields/query/field_reader.h"
#include "engine/upkeep/archive/lines.h"
#include "engine/upkeep/derived/nodes/node_copier.h"
#include "engine/upkeep/derived/nodes/node_data.h"

namespace stemdb::engine::upkeep {

struct FieldLine {
  std::string name{};
  std::vector<double> scales{};
  std::optional<bool> rounded{};  ///< Left out unless true.
};

struct NodeLine {
  NodeId id = 0;
  storage::NodeRecord node{};
};

// clang-format off
void members(FieldLine& x, auto& member) {
  member("name", x.name)("scales", x.scales)("rounded", x.rounded);
}
void members(storage::NodeLabel& x, auto& member) {
  member("channel", x.channel)("code", x.code)("weight", x.weight);
}
void members(NodeLine& x, auto& member) {
  member("id", x.id)("events", x.node.events)("first", x.node.first)("last", x.node.last)
        ("bounds", x.node.bounds)("labels", x.node.labels);
}
// clang-format on

void NodeData::write_archive(const ViewPtr& view, ArchiveWriter& lines) const {
  for (const Field& field : view->schema().fields) {
    const fields::FieldReader reader{view, field.name};
    const storage::FieldHeader& header = reader.header();
    lines.put("field", FieldLine{field.name, header.scales,
                                 header.rounded ? std::optional{true} : std::nullopt});
    NodeId next = 0;
    const auto put_removed_before = [&](NodeId id) {
      while (next < id) lines.put("node", NodeLine{next++});
    };
    reader.for_each(0, [&](NodeId id, const storage::NodeRecord& node) {
      put_removed_before(id);
      lines.put("node", NodeLine{next++, node});
      return true;
    });
    put_removed_before(header.next_node);
  }
}

void NodeData::restore(ArchiveReader& lines, Draft& draft) const {
  if (lines.take<NodeLine>("node")) refuse("a node needs a field before it");
  const Schema& schema = draft.catalog().schema;
  std::set<const Field*> restored;
  while (const auto line = lines.take<FieldLine>("field")) {
    const Field* field = schema.find_field(line->name);
    if (field == nullptr || !restored.insert(field).second) {
      refuse("the field is not in the schema, or comes twice");
    }
    NodeCopier copier(draft, field - schema.fields.data(), line->scales,
                      line->rounded.value_or(false));
    while (auto node = lines.take<NodeLine>("node")) {
      if (node->id != copier.next_id()) refuse("the next node is {}", copier.next_id());
      copier.add(std::move(node->node));
    }
    copier.finish();
  }
}

}  // namespace stemdb::engine::upkeep
