// Plans a deletion on a snapshot, which is its preview, and carries that plan out.
#include "engine/fields/field_reader.h"
#include "engine/fields/learner.h"
#include "engine/transaction.h"
#include "engine/upkeep/commit_view.h"
#include "engine/upkeep/label_fates.h"

namespace stemdb::engine::upkeep {
namespace {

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
    labels_ = decide_label_fates(view, deletion, doomed_, erasure_);

    report_.events = extent.rows;
    report_.episodes = erasure_.episodes.size();
    report_.mems = erasure_.mem_count;
    report_labels(view->source());
    for (const Field& field : view->schema().fields) report_nodes({view, field.name});
    if (!report_.empty()) report_.scripts = erasure_.scripts;
  }

  [[nodiscard]] const Deleted& report() const { return report_; }

  /// The draft builds on the plan's commit.
  void carry_out(Draft& draft) const {
    episodes::erase(draft, erasure_);
    doomed_.remove(draft);
    for (std::size_t field = 0; field < draft.catalog().field_columns.size(); ++field) {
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

  void report_nodes(const fields::FieldReader& field) {
    const auto losses = doomed_.codes.find(field.column());
    if (losses == doomed_.codes.end()) return;
    Deleted::FieldNodes& nodes = report_.nodes[field.layout().name];
    field.for_each(0, [&](NodeId id, const storage::NodeRecord& node) {
      if (const auto lost = losses->second.find(id); lost != losses->second.end()) {
        (lost->second == node.events ? nodes.removed : nodes.surviving).push_back(id);
      }
      return true;
    });
  }

  // A node can outlive a label: its other members lacked the channel, or the label only faded.
  void forget_labels(Draft& draft, std::size_t field) const {
    const storage::Catalog& catalog = draft.catalog();
    std::map<std::size_t, const std::vector<storage::LabelCode>*> erased;  // By slot.
    const auto& channels = catalog.schema.fields[field].channels;
    for (std::size_t slot = 0; slot < channels.size(); ++slot) {
      const auto column = catalog.column_of(channels[slot]);
      if (column && labels_.erased.contains(*column)) erased[slot] = &labels_.erased.at(*column);
    }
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
