// Plans a deletion on a snapshot, which is its preview, and carries that plan out. Replacing an
// event begins with one.
#include "engine/upkeep/deletion.h"

#include "engine/read/access.h"
#include "engine/store/transaction.h"
#include "engine/upkeep/derived_kinds.h"
#include "engine/values/refusal.h"
#include "query/matchers/matchers.h"

namespace stemdb::engine::upkeep {
namespace {

/// A plan is made on the whole store, since labels and nodes are shared. So the scope goes into the
/// request, whose ids it must have.
Deletion confined(const View& view, Deletion deletion) {
  if (!deletion.ids.empty() && deletion.selection)
    refuse("choose events by ids or by a selection, but not both");
  if (deletion.selection && query::has_latest(Cue{}.where(deletion.selection->where)))
    refuse("the filter 'latest' is not for deleting");
  if (view.scope().is_whole()) return deletion;
  for (const EventId id : deletion.ids) static_cast<void>(view.address_of(id));
  if (deletion.selection) deletion.selection->where.where({.filters = view.scope().filters()});
  return deletion;
}

class PlannedDeletion {
 public:
  PlannedDeletion(const View& view, const Deletion& deletion, Reach reach)
      : request_(confined(view, deletion)), plan_(view.within({}), request_, reach) {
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
    if (!view.scope().is_whole()) plan_.report.kept_labels.clear();  // They may be anyone's.
  }

  [[nodiscard]] const Deleted& report() const { return plan_.report; }

  /// Each thing goes before what it refers to. The draft is as the plan saw it.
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
  Deletion request_;
  DeletionPlan plan_;
  std::vector<std::pair<const Derived*, std::unique_ptr<Eraser>>> erasers_;
};

Deleted delete_in(Writer& writer, const Deletion& deletion, Reach reach) {
  Transaction& transaction = Access::transaction(writer);
  const PlannedDeletion plan{*transaction.view(), deletion, reach};
  if (!deletion.preview && !plan.report().empty())
    transaction.change([&](Draft& draft) { plan.carry_out(draft); });
  return plan.report();
}

}  // namespace

Deleted delete_stored_events(Writer& writer, const Deletion& deletion) {
  return delete_in(writer, deletion, Reach::stored);
}

}  // namespace stemdb::engine::upkeep

namespace stemdb {

Deleted delete_events(Writer& writer, const Deletion& deletion) {
  return engine::upkeep::delete_in(writer, deletion, engine::upkeep::Reach::dropped_too);
}

Deleted delete_events(Store& store, const Deletion& deletion) {
  if (deletion.preview)
    return engine::upkeep::PlannedDeletion{*engine::Access::view(store), deletion,
                                           engine::upkeep::Reach::dropped_too}
        .report();
  Writer writer = store.write();
  Deleted deleted = delete_events(writer, deletion);
  if (!deleted.empty()) writer.commit();
  return deleted;
}

Appended Writer::replace(EventId id, const Event& event) {
  return transaction().replace(id, event, [&] { delete_events(*this, {.ids = {id}}); });
}

}  // namespace stemdb
