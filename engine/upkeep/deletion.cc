// Plans a deletion on a snapshot, which is its preview, and carries that plan out.
#include "engine/fields/learn/learner.h"
#include "engine/fields/query/field_reader.h"
#include "engine/read/access.h"
#include "engine/store/transaction.h"
#include "engine/upkeep/commit_view.h"
#include "engine/upkeep/label_fates.h"
#include "engine/values/refusal.h"

namespace stemdb::engine::upkeep {
namespace {

using CodesBySlot = std::map<std::size_t, const std::vector<storage::LabelCode>*>;

class Plan {
 public:
  Plan(const std::shared_ptr<const View>& view, const Deletion& deletion)
      : doomed_(view->source(), deletion), dropped_(view, deletion) {
    const storage::Extent& extent = doomed_.extent;
    Interval starts{latest_time, earliest_time};
    if (extent.rows != 0) {
      starts = {storage::time_at(extent.min_time), storage::time_at(extent.max_time)};
      report_.span = Interval{starts.from, storage::time_at(extent.max_end)};
    }
    erasure_ = episodes::plan_erasure(
        view, {starts, [&](EventId id) { return doomed_.ids.contains(id); }, deletion.selection});
    const Census survivors{view->source(), doomed_};
    dropped_.decide(erasure_, doomed_, survivors);
    const Support support{doomed_, survivors, dropped_};
    episodes::add_mems_of(view, support.orphans(), erasure_);
    // Labels that only dropped events had, and nothing needs, may be anyone's. They go with any
    // deletion that may concern an event.
    if (extent.rows != 0 || !erasure_.episodes.empty() || !erasure_.mems.empty() ||
        dropped_.concerns_any()) {
      labels_ =
          decide_label_fates(view->source(), support, episodes::codes_in_episodes(view, erasure_));
    }

    report_.events = extent.rows;
    report_.tallies = dropped_.groups_going();
    report_.kept_episodes = dropped_.kept_episodes();
    report_.episodes = erasure_.episodes.size();
    report_.mems = erasure_.mem_count;
    report_labels(view->source());
    for (std::size_t field = 0; field < view->schema().fields.size(); ++field)
      plan_nodes(view, field, support);
    if (!report_.empty()) report_.scripts = erasure_.scripts;
  }

  [[nodiscard]] const Deleted& report() const { return report_; }

  /// The draft builds on the plan's commit.
  void carry_out(Draft& draft) const {
    episodes::erase(draft, erasure_);
    episodes::forget_actors(draft, labels_.erased);
    dropped_.save(draft);
    doomed_.remove(draft, dropped_members_);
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

  void plan_nodes(const std::shared_ptr<const View>& view, std::size_t field,
                  const Support& support) {
    const auto column = static_cast<std::uint32_t>(view->catalog().field_columns[field]);
    const std::string& name = view->schema().fields[field].name;
    const auto erased = erased_labels(view->catalog(), field);
    const auto is_erased = [&](const storage::NodeLabel& label) {
      return erased.contains(label.channel) &&
             std::ranges::binary_search(*erased.at(label.channel), label.code);
    };
    fields::FieldReader{view, name}.for_each(0, [&](NodeId id, const storage::NodeRecord& node) {
      const std::uint64_t deleted = doomed_.count(column, id);
      const std::uint64_t not_stored = node.events - deleted - support.survivors.count(column, id);
      const auto going = dropped_.going().find({column, id});
      const std::uint64_t dropped =
          going == dropped_.going().end() ? 0 : std::min(going->second, not_stored);
      if (dropped != 0) dropped_members_.add(field, id, dropped);
      if (deleted + dropped == node.events) {
        report_.nodes[name].removed.push_back(id);
      } else if (support.is_concerned(column, id) || std::ranges::any_of(node.labels, is_erased)) {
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
  DroppedFates dropped_;
  episodes::Erasure erasure_;
  fields::NodeLosses dropped_members_;
  LabelFates labels_;
  Deleted report_;
};

}  // namespace
}  // namespace stemdb::engine::upkeep

namespace stemdb {

Deleted delete_events(Store& store, const Deletion& deletion) {
  using engine::upkeep::Plan;
  if (!deletion.ids.empty() && deletion.selection) {
    engine::refuse("choose events by ids or by a selection, but not both");
  }
  if (deletion.preview) return Plan{engine::Access::view(store), deletion}.report();
  Writer writer = store.write();
  const Plan plan{engine::Access::transaction(writer).draft().start(), deletion};
  if (!plan.report().empty()) {
    engine::Access::transaction(writer).change(
        [&](engine::Draft& draft) { plan.carry_out(draft); });
    writer.commit();
  }
  return plan.report();
}

}  // namespace stemdb
