// Plans a deletion on a snapshot, which is its preview, and carries that plan out.
#include "engine/read/access.h"
#include "engine/store/transaction.h"
#include "engine/upkeep/derived_kinds.h"
#include "engine/values/refusal.h"

namespace stemdb::engine::upkeep {
namespace {

class PlannedDeletion {
 public:
  PlannedDeletion(std::shared_ptr<const View> view, const Deletion& deletion)
      : plan_(std::move(view), deletion) {
    for (const Derived* kind : derived_kinds()) {
      if (auto eraser = kind->plan_erasure(plan_)) erasers_.emplace_back(kind, std::move(eraser));
    }
    // Labels that only dropped events had, and nothing needs, may be anyone's. They go with any
    // deletion that may concern an event.
    if (!plan_.report.empty() || !plan_.dropped.concerned.empty()) {
      CodeSets needed;
      for (const auto& [kind, eraser] : erasers_) eraser->add_labels_needed(needed);
      plan_.decide_labels(std::move(needed));
    }
    for (const auto& [kind, eraser] : erasers_) eraser->finish_plan();
  }

  [[nodiscard]] const Deleted& report() const { return plan_.report; }

  /// Each thing goes before what it refers to. The draft builds on the plan's commit.
  void carry_out(Draft& draft) const {
    const auto erase_derived = [&](bool named_by_events) {
      for (const auto& [kind, eraser] : erasers_) {
        if (kind->is_named_by_events() == named_by_events) eraser->erase(draft);
      }
    };
    erase_derived(false);
    draft.erase(plan_.doomed.events, plan_.doomed.sampled);
    erase_derived(true);
    for (const auto& [column, codes] : plan_.erased_labels) {
      draft.labels(column).erase(codes);
      draft.checkpoint();
    }
  }

 private:
  DeletionPlan plan_;
  std::vector<std::pair<const Derived*, std::unique_ptr<Eraser>>> erasers_;
};

}  // namespace
}  // namespace stemdb::engine::upkeep

namespace stemdb {

Deleted delete_events(Store& store, const Deletion& deletion) {
  using engine::upkeep::PlannedDeletion;
  if (!deletion.ids.empty() && deletion.selection) {
    engine::refuse("choose events by ids or by a selection, but not both");
  }
  if (deletion.preview) return PlannedDeletion{engine::Access::view(store), deletion}.report();
  Writer writer = store.write();
  const PlannedDeletion plan{engine::Access::transaction(writer).draft().start(), deletion};
  if (!plan.report().empty()) {
    engine::Access::transaction(writer).change(
        [&](engine::Draft& draft) { plan.carry_out(draft); });
    writer.commit();
  }
  return plan.report();
}

}  // namespace stemdb
