// Plans an alteration on a snapshot, which is its preview, and carries that plan out.
#include "stemdb/alter.h"

#include "engine/read/access.h"
#include "engine/schema/former_names.h"
#include "engine/store/transaction.h"
#include "engine/upkeep/alter/episode_changes.h"
#include "engine/upkeep/alter/rewrite.h"

namespace stemdb::engine::upkeep {
namespace {

void expect_no_loss(const Altered& report) {
  for (const Altered::Conversion& each : report.conversions) {
    if (each.unconverted == 0) continue;
    refuse(
        "{} of the values of '{}' would not convert, such as '{}' in event {}; --missing names one "
        "that means no value, and --allow-loss loses them all",
        each.unconverted, each.before.name, each.misfits[0].text, each.misfits[0].event);
  }
  if (report.lost_episodes == 0) return;
  refuse(
      "{} of the episodes that would go are all that is left of their events; --allow-loss loses "
      "them",
      report.lost_episodes);
}

class PlannedAlteration {
 public:
  PlannedAlteration(std::shared_ptr<const View> view, const Alteration& alteration)
      : plan_(std::move(view), alteration), episodes_(plan_) {
    plan_.count_values();
    if (!alteration.preview && !alteration.allow_loss) expect_no_loss(plan_.report);
  }

  [[nodiscard]] const Altered& report() const { return plan_.report; }

  /// The draft is as the plan saw it.
  void carry_out(Draft& draft) {
    rename_in_properties(draft);
    episodes_.change_scripts(draft);
    if (!plan_.rewrites()) return draft.redefine(Definition{plan_.catalog});
    rewrite_tables(plan_, draft);
    episodes_.rewrite_tally(draft);
  }

 private:
  void rename_in_properties(Draft& draft) const {
    std::map<std::string, std::string> names = report().renamed;
    for (const auto& [name, events] : report().dropped) names[name] = {};
    storage::Properties properties = draft.properties();
    Confinement::rename_in(properties, names);
    note_former_names(properties, names);
    draft.set_properties(properties);
  }

  AlterationPlan plan_;
  EpisodeChanges episodes_;
};

}  // namespace
}  // namespace stemdb::engine::upkeep

namespace stemdb {

Altered alter(Writer& writer, const Alteration& alteration) {
  engine::Transaction& transaction = engine::Access::transaction(writer);
  engine::upkeep::PlannedAlteration plan{transaction.view(), alteration};
  if (!alteration.preview && !plan.report().empty())
    transaction.alter([&](engine::Draft& draft) { plan.carry_out(draft); });
  return plan.report();
}

Altered alter(Store& store, const Alteration& alteration) {
  if (alteration.preview)
    return engine::upkeep::PlannedAlteration{engine::Access::view(store), alteration}.report();
  Writer writer = store.write();
  Altered altered = alter(writer, alteration);
  if (!altered.empty()) writer.commit();
  return altered;
}

}  // namespace stemdb
