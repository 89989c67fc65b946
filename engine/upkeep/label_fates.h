// Decides which labels a deletion removes: those that no event has afterwards, whether it is stored
// or was dropped on consolidation.
#pragma once

#include <map>
#include <vector>

#include "engine/upkeep/dropped_fates.h"

namespace stemdb::engine::upkeep {

/// What the events that a deletion takes and leaves have, stored or dropped.
struct Support {
  const DoomedEvents& doomed;
  const Census& survivors;
  const DroppedFates& dropped;

  [[nodiscard]] bool is_stored(std::size_t column, storage::LabelCode code) const;
  [[nodiscard]] bool stays(std::size_t column, storage::LabelCode code) const;
  /// Whether an event that goes has the label or node, or may have.
  [[nodiscard]] bool is_concerned(std::size_t column, storage::LabelCode code) const;
  /// The labels and nodes that lose their last event.
  [[nodiscard]] episodes::CodesInUse orphans() const;
};

struct LabelFates {
  /// By column, ascending.
  using Codes = std::map<std::size_t, std::vector<storage::LabelCode>>;

  Codes erased;
  Codes kept;  ///< The deletion concerns them, and no stored event has them afterwards.
};

/// A label also stays while an episode has it. `in_episodes` is as it will be after the deletion.
LabelFates decide_label_fates(const query::Source& source, const Support& support,
                              episodes::CodesInUse in_episodes);

}  // namespace stemdb::engine::upkeep
