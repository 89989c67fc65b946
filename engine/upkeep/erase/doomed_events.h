// The events that a deletion names, and what they refer to.
#pragma once

#include <map>

#include "engine/write/draft.h"
#include "stemdb/upkeep.h"
#include "storage/table/id_set.h"

namespace stemdb::engine::upkeep {

struct DoomedEvents {
  /// Throws not_found for an id that is not there.
  DoomedEvents(const query::Source& source, const Deletion& deletion);

  /// Takes them out of the table.
  void remove(Draft& draft) const;

  /// How many of them have that label or node.
  [[nodiscard]] std::uint64_t count(std::size_t column, storage::LabelCode code) const;

  storage::IdSet ids;
  storage::Extent extent;
  /// For each column of labels or nodes, how many of the events have each code.
  std::map<std::size_t, std::map<storage::LabelCode, std::uint64_t>> codes;

 private:
  void add(const storage::Layout& layout, const storage::Rows& rows);
};

}  // namespace stemdb::engine::upkeep
