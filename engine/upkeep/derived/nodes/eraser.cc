// Carries a deletion over to the nodes: it lowers their counts, removes those that reach 0, and
// gives the others the first and last time of their members if those are all stored.
#include "engine/fields/learn/learner.h"
#include "engine/fields/query/field_reader.h"
#include "engine/upkeep/derived/nodes/node_data.h"
#include "storage/table/table_reader.h"

namespace stemdb::engine::upkeep {
namespace {

class NodeEraser final : public Eraser {
 public:
  explicit NodeEraser(DeletionPlan& plan)
      : plan_(plan), catalog_(plan.view->catalog()), recounts_(catalog_.field_columns.size()) {}

  void add_labels_needed(CodeSets& /*needed*/) override {}

  void finish_plan() override {
    for (std::size_t field = 0; field < recounts_.size(); ++field) plan_field(field);
  }

  void erase(Draft& draft) override {
    for (std::size_t field = 0; field < recounts_.size(); ++field) recount(draft, field);
    for (std::size_t field = 0; field < recounts_.size(); ++field) forget_labels(draft, field);
  }

 private:
  using CodesBySlot = std::map<std::size_t, const std::vector<storage::LabelCode>*>;

  void plan_field(std::size_t field) {
    const auto column = static_cast<std::uint32_t>(catalog_.field_columns[field]);
    const std::string& name = catalog_.schema.fields[field].name;
    const CodesBySlot erased = erased_labels(field);
    const auto is_erased = [&](const storage::NodeLabel& label) {
      return erased.contains(label.channel) &&
             std::ranges::binary_search(*erased.at(label.channel), label.code);
    };
    const auto judge = [&](NodeId id, const storage::NodeRecord& node) {
      std::uint64_t deleted = plan_.doomed.count(column, id);
      if (const auto going = plan_.dropped.going.find({column, id});
          going != plan_.dropped.going.end()) {
        const std::uint64_t not_stored = node.events - deleted - plan_.survivors.count(column, id);
        deleted += std::min(going->second, not_stored);
      }
      if (deleted != 0) recounts_[field][id].deleted = deleted;
      if (deleted == node.events) {
        plan_.report.nodes[name].removed.push_back(id);
      } else if (plan_.concerns({column, id}) || std::ranges::any_of(node.labels, is_erased)) {
        plan_.report.nodes[name].surviving.push_back(id);
      }
      return true;
    };
    const fields::FieldReader reader{plan_.view, name};
    // Any node may have a label that goes.
    if (!erased.empty()) return reader.for_each(0, judge);
    for (const NodeId id : concerned_nodes(column)) {
      if (const auto node = reader.find(id)) judge(id, *node);
    }
  }

  [[nodiscard]] std::set<NodeId> concerned_nodes(std::uint32_t column) const {
    std::set<NodeId> nodes;
    if (const auto own = plan_.doomed.codes.find(column); own != plan_.doomed.codes.end()) {
      for (const auto& [id, count] : own->second) nodes.insert(id);
    }
    for (const ColumnCode node : plan_.dropped.concerned) {
      if (node.column == column) nodes.insert(node.code);
    }
    return nodes;
  }

  [[nodiscard]] CodesBySlot erased_labels(std::size_t field) const {
    CodesBySlot erased;
    const auto& channels = catalog_.schema.fields[field].channels;
    for (std::size_t slot = 0; slot < channels.size(); ++slot) {
      const auto column = catalog_.column_of(channels[slot]);
      if (column && plan_.erased_labels.contains(*column))
        erased[slot] = &plan_.erased_labels.at(*column);
    }
    return erased;
  }

  // The rows are out of the table. It reads the field's column where those nodes have members.
  void recount(Draft& draft, std::size_t field) {
    auto& recounts = recounts_[field];
    if (recounts.empty()) return;
    const auto count = [&](std::int64_t time, auto nodes) {
      for (const NodeId node : nodes) {
        if (const auto own = recounts.find(node); own != recounts.end())
          own->second.stored.add(time);
      }
    };
    std::vector<NodeId> sought;
    for (const auto& [id, own] : recounts) sought.push_back(id);
    storage::for_each_cell<NodeId>(draft.records(), draft.events(), catalog_.layout,
                                   catalog_.field_columns[field], count, sought);
    fields::Learner learner{draft, field};
    learner.recount(recounts);
    learner.flush();
    draft.checkpoint();
  }

  // A node can outlive a label: its other members lacked the channel, or the label only faded.
  void forget_labels(Draft& draft, std::size_t field) const {
    const CodesBySlot erased = erased_labels(field);
    if (erased.empty()) return;
    fields::Learner learner{draft, field};
    learner.forget_labels([&](const fields::Slot& slot, storage::LabelCode code) {
      const auto codes = erased.find(slot.position);
      return codes != erased.end() && std::ranges::binary_search(*codes->second, code);
    });
    learner.flush();
    draft.checkpoint();
  }

  DeletionPlan& plan_;
  const storage::Catalog& catalog_;
  std::vector<std::map<NodeId, fields::Recount>> recounts_;  // By field.
};

}  // namespace

std::unique_ptr<Eraser> NodeData::plan_erasure(DeletionPlan& plan) const {
  return std::make_unique<NodeEraser>(plan);
}

}  // namespace stemdb::engine::upkeep
