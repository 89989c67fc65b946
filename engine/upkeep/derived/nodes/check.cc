// Checks a field's nodes against its definition, its search tree and its events.
#include <algorithm>

#include "engine/fields/art/lanes.h"
#include "engine/fields/index/index_page.h"
#include "engine/fields/learn/learner.h"
#include "engine/fields/query/field_reader.h"
#include "engine/upkeep/derived/nodes/node_data.h"
#include "storage/table/table_reader.h"

namespace stemdb::engine::upkeep {
namespace {

using namespace fields;

class Verifier {
 public:
  explicit Verifier(const FieldReader& field)
      : field_(field), origins_(field.header().origins), lanes_(field.layout(), origins_) {}

  void run() {
    const FieldHeader& header = field_.header();
    const query::Source& source = field_.view()->source();
    storage::for_each_cell<NodeId>(source.records, source.table, source.catalog.layout,
                                   field_.column(), [&](std::int64_t time, auto nodes) {
                                     for (const NodeId node : nodes) members_[node].add(time);
                                   });
    if (header.live_nodes > 0) read_tree(header.root_page, {}, {});
    check(leaves_.size() == header.live_nodes, "has a wrong count of nodes");
    std::uint64_t members = 0;
    field_.for_each(0, [&](NodeId id, const NodeRecord& node) {
      members += node.events;
      check_extents(node);
      check_leaf(id, node);
      check(header.outsized || !is_outsized(field_.layout(), node), "has a node that is too large");
      check_members(id, node);
      return true;
    });
    check(header.members.value_or(members) == members, "has a wrong count of members");
    check(leaves_.empty(), "has a missing node in its index");
    check(members_.empty(), "lacks the node of an event");
  }

 private:
  void check(bool intact, const char* fault) const {
    if (!intact) storage::throw_damaged("field '" + field_.layout().name + "' " + fault);
  }

  // The root has no `height` to keep to and no lanes `above`.
  void read_tree(std::uint32_t number, std::optional<std::uint32_t> height,
                 std::span<const float> above) {
    NodeIndexPage page;
    read_page(field_.shelf(), number, field_.layout(), page);
    check(number < field_.header().next_index_page && page.height == height.value_or(page.height),
          "has a malformed index");
    for (std::size_t entry = 0; entry < page.entries.size(); ++entry) {
      NodeKey key = key_of(page, entry);
      check(!height || lanes_.may_cover(above, key.lanes), "has an index that hides a node");
      if (page.height > 0) {
        read_tree(page.entries[entry], page.height - 1, key.lanes);
      } else {
        check(leaves_.emplace(page.entries[entry], std::move(key)).second,
              "has a node twice in its index");
      }
    }
  }

  void check_extents(const NodeRecord& node) const {
    const auto place = [](const NodeLabel& label) { return std::pair{label.channel, label.code}; };
    check(std::ranges::adjacent_find(node.labels, std::greater_equal{}, place) == node.labels.end(),
          "has a node with labels out of order");
    const std::vector<Slot>& slots = field_.layout().slots;
    for (const NodeLabel& label : node.labels) {
      check(label.channel < slots.size() && slots[label.channel].shape == Shape::labels &&
                label.weight > 0 && label.weight <= 1,
            "has a node with a malformed label");
      static_cast<void>(field_.label_of(slots[label.channel], label.code));
    }
    for (const Slot& slot : slots) {
      if (slot.shape != Shape::box || !has_seen(node, slot)) continue;
      const double* bounds = bounds_of(node, slot);
      for (std::size_t part = 0; part < slot.parts(); ++part) {
        check(bounds[2 * part] <= bounds[2 * part + 1], "has a node with a malformed box");
      }
    }
  }

  void check_leaf(NodeId id, const NodeRecord& node) {
    NodeKey expected;
    lanes_.encode(node, expected);
    const auto leaf = leaves_.extract(id);
    check(leaf && leaf.mapped() == expected, "has a node that its index does not describe");
  }

  void check_members(NodeId id, const NodeRecord& node) {
    const auto stored = members_.extract(id);
    const Tally tally = stored ? stored.mapped() : Tally{};
    check(tally.events <= node.events && node.first <= std::min(tally.first, node.last) &&
              tally.last <= node.last,
          "has a node that does not count all its events");
  }

  const FieldReader& field_;
  std::vector<double> origins_;
  Lanes lanes_;
  // Each node is taken out of these once it has been checked.
  std::map<NodeId, NodeKey> leaves_;
  std::map<NodeId, Tally> members_;
};

}  // namespace

void NodeData::count(const ViewPtr& view, Contents& contents) const {
  for (const Field& field : view->schema().fields) {
    contents.nodes += fields::FieldReader{view, field.name}.header().live_nodes;
  }
}

void NodeData::check(const ViewPtr& view, FaultList& faults) const {
  for (const Field& field : view->schema().fields) {
    faults.attempt({"the nodes of '" + field.name + "', or their events"}, [&] {
      const fields::FieldReader reader{view, field.name};
      Verifier{reader}.run();
    });
  }
}

}  // namespace stemdb::engine::upkeep
