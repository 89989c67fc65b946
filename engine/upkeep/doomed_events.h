// The events that a deletion names, and what they refer to.
#pragma once

#include <map>

#include "engine/fields/upkeep/upkeep.h"
#include "engine/upkeep/id_set.h"
#include "engine/write/draft.h"
#include "stemdb/upkeep.h"

namespace stemdb::engine::upkeep {

struct DoomedEvents {
  /// Throws not_found for an id that is not there.
  DoomedEvents(const query::Source& source, const Deletion& deletion);

  /// Takes them out of the table, and out of their nodes' counts along with `losses`.
  void remove(Draft& draft, fields::NodeLosses losses) const;

  /// How many of them have that label or node.
  [[nodiscard]] std::uint64_t count(std::size_t column, storage::LabelCode code) const;

  IdSet ids;
  storage::Extent extent;
  /// For each column of labels or nodes, how many of the events have each code.
  std::map<std::size_t, std::map<storage::LabelCode, std::uint64_t>> codes;

 private:
  void add(const storage::Layout& layout, const storage::Rows& rows);
};

}  // namespace stemdb::engine::upkeep
