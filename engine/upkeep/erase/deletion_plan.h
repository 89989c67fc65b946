// What a deletion takes and leaves, as far as it concerns more than one kind of data.
#pragma once

#include <set>

#include "engine/upkeep/erase/census.h"
#include "storage/derived/dropped_records.h"

namespace stemdb::engine::upkeep {

using storage::ColumnCode;

/// By column. A field's codes are node ids.
using CodeSets = std::map<std::size_t, std::set<storage::LabelCode>>;

/// The labels and nodes of events that were dropped on consolidation.
struct DroppedSupport {
  std::map<ColumnCode, std::uint64_t> going;  ///< How many such events go, for each that some had.
  std::set<ColumnCode> concerned;             ///< An event that goes has them, or may have.
  std::set<ColumnCode> staying;               ///< The subjects of the tally's groups that stay,
  std::set<ColumnCode> mentioned;             ///< and what those groups share.
};

enum class Reach { stored, dropped_too };

struct DeletionPlan {
  DeletionPlan(std::shared_ptr<const View> commit, const Deletion& request, Reach reach);

  /// Whether an event that stays, stored or dropped, has the label or node, or may have.
  [[nodiscard]] bool stays(ColumnCode label) const;
  /// Whether one that goes has it, or may have.
  [[nodiscard]] bool concerns(ColumnCode label) const;
  /// The labels and nodes that lose their last event.
  [[nodiscard]] CodeSets orphans() const;
  /// Fills `erased_labels` with those that no event has afterwards and that are not `needed`.
  void decide_labels(CodeSets needed);

  std::shared_ptr<const View> view;
  std::optional<Selection> of_dropped;  ///< Chooses among events that were dropped.
  DoomedEvents doomed;
  Census survivors;
  DroppedSupport dropped;
  std::map<std::size_t, std::vector<storage::LabelCode>> erased_labels;  ///< By column, ascending.
  Deleted report;
};

}  // namespace stemdb::engine::upkeep
