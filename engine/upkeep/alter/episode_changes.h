// Carries an alteration over to scripts, episodes and the tally of dropped events.
#pragma once

#include "engine/episodes/store/dropped_tally.h"
#include "engine/upkeep/alter/alteration_plan.h"

namespace stemdb::engine::upkeep {

/// The plan must outlive it.
class EpisodeChanges {
 public:
  /// Adds to the plan's report. Throws invalid_argument if a script stands in the way.
  explicit EpisodeChanges(AlterationPlan& plan);

  /// While the draft has the old schema.
  void change_scripts(Draft& draft);
  /// After rewrite_tables().
  void rewrite_tally(Draft& draft) const;

 private:
  [[nodiscard]] bool goes(ScriptVersion version) const;
  /// Calls visit(group) with each group that stays, by the new columns. Returns how many go or lose
  /// a label. Only with a draft do converted labels get their codes.
  std::uint64_t carry_tally(Draft* draft, const auto& visit) const;

  AlterationPlan& plan_;
  episodes::EpisodeReader reader_;
  std::set<EpisodeId> going_;
};

}  // namespace stemdb::engine::upkeep
