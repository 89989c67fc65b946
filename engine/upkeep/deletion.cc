// Plans a deletion on a snapshot, which is its preview, and carries that plan out.
#include "engine/fields/field_reader.h"
#include "engine/fields/learner.h"
#include "engine/transaction.h"
#include "engine/upkeep/commit_view.h"
#include "engine/upkeep/label_fates.h"

namespace stemdb::engine::upkeep {
namespace {

using CodesBySlot = std::map<std::size_t, const std::vector<storage::LabelCode>*>;

class Plan {
 public:
  Plan(const std::shared_ptr<const View>& view, const Deletion& deletion)
      : doomed_(view->source(), deletion) {
    const storage::Extent& extent = doomed_.extent;
    Interval starts{latest_time, earliest_time};
    if (extent.rows != 0) {
      starts = {storage::time_at(extent.min_time), storage::time_at(extent.max_time)};
      report_.span = Interval{starts.from, storage::time_at(extent.max_end)};
    }
    erasure_ = episodes::plan_erasure(
        view, {starts, [&](EventId id) { return doomed_.ids.contains(id); }, deletion.selection});
    const Census survivors{view->source(), doomed_};
    const episodes::CodesInUse in_episodes = episodes::codes_in_episodes(view, erasure_);
    nodes_ = decide_node_fates(view, deletion, doomed_, survivors, in_episodes);
    labels_ = decide_label_fates(view, deletion, doomed_, survivors, erasure_, in_episodes, nodes_);

    report_.events = extent.rows;
    report_.episodes = erasure_.episodes.size();
    report_.mems = erasure_.mem_count;
    report_labels(view->source());
    for (std::size_t field = 0; field < nodes_.size(); ++field) report_nodes(view, field);
    if (!report_.empty()) report_.scripts = erasure_.scripts;
  }

  [[nodiscard]] const Deleted& report() const { return report_; }

  /// The draft builds on the plan's commit.
  void carry_out(Draft& draft) const {
    episodes::erase(draft, erasure_);
    doomed_.remove(draft);
    for (std::size_t field = 0; field < nodes_.size(); ++field) {
      remove_dropped_members(draft, field);
      forget_labels(draft, field);
    }
    for (const auto& [column, codes] : labels_.erased) {
      draft.labels(column).erase(codes);
      draft.checkpoint();
    }
  }

 private:
  void report_labels(const query::Source& source) {
    for_each_label_channel(source.catalog, [&](const Channel& channel, std::size_t column) {
      if (const auto erased = labels_.erased.find(column); erased != labels_.erased.end()) {
        report_.labels[channel.name] = erased->second.size();
      }
      for (const storage::LabelCode code : labels_.kept[column]) {
        report_.kept_labels[channel.name].emplace_back(source.dictionary(column).text(code));
      }
    });
  }

  void report_nodes(const std::shared_ptr<const View>& view, std::size_t field) {
    const FieldFates& fates = nodes_[field];
    const std::string& name = view->schema().fields[field].name;
    const auto erased = erased_labels(view->catalog(), field);
    const auto is_erased = [&](const storage::NodeLabel& label) {
      return erased.contains(label.channel) &&
             std::ranges::binary_search(*erased.at(label.channel), label.code);
    };
    fields::FieldReader{view, name}.for_each(0, [&](NodeId id, const storage::NodeRecord& node) {
      if (fates.removed.contains(id)) {
        report_.nodes[name].removed.push_back(id);
      } else if (fates.surviving.contains(id) || std::ranges::any_of(node.labels, is_erased)) {
        report_.nodes[name].surviving.push_back(id);
      }
      return true;
    });
  }

  [[nodiscard]] CodesBySlot erased_labels(const storage::Catalog& catalog,
                                          std::size_t field) const {
    CodesBySlot erased;
    const auto& channels = catalog.schema.fields[field].channels;
    for (std::size_t slot = 0; slot < channels.size(); ++slot) {
      const auto column = catalog.column_of(channels[slot]);
      if (column && labels_.erased.contains(*column)) erased[slot] = &labels_.erased.at(*column);
    }
    return erased;
  }

  void remove_dropped_members(Draft& draft, std::size_t field) const {
    std::map<NodeId, fields::Recount> recounts;
    for (const auto& [id, dropped] : nodes_[field].removed) {
      if (dropped != 0) recounts[id].deleted = dropped;
    }
    if (recounts.empty()) return;
    fields::Learner learner{draft, field};
    learner.recount(recounts);
    learner.flush();
    draft.checkpoint();
  }

  // A node can outlive a label: its other members lacked the channel, or the label only faded.
  void forget_labels(Draft& draft, std::size_t field) const {
    const CodesBySlot erased = erased_labels(draft.catalog(), field);
    if (erased.empty()) return;
    fields::Learner learner{draft, field};
    learner.forget_labels([&](const fields::Slot& slot, storage::LabelCode code) {
      const auto codes = erased.find(slot.position);
      return codes != erased.end() && std::ranges::binary_search(*codes->second, code);
    });
    learner.flush();
    draft.checkpoint();
  }

  DoomedEvents doomed_;
  episodes::Erasure erasure_;
  std::vector<FieldFates> nodes_;
  LabelFates labels_;
  Deleted report_;
};

}  // namespace
}  // namespace stemdb::engine::upkeep

namespace stemdb {

Deleted delete_events(Store& store, const Deletion& deletion) {
  using engine::upkeep::Plan;
  if (deletion.preview) return Plan{store.view(), deletion}.report();
  Writer writer = store.write();
  const Plan plan{writer.transaction().draft().start(), deletion};
  if (!plan.report().empty()) {
    writer.transaction().change([&](engine::Draft& draft) { plan.carry_out(draft); });
    writer.commit();
  }
  return plan.report();
}

}  // namespace stemdb
