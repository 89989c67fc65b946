// The events that a deletion names, and the labels and nodes that they have.
#pragma once

#include <map>
#include <set>

#include "engine/write/draft.h"
#include "stemdb/upkeep.h"
#include "storage/table/id_set.h"

namespace stemdb::engine::upkeep {

struct DoomedEvents {
  /// Throws not_found for an id that is not there.
  DoomedEvents(const View& view, const Deletion& deletion);

  /// How many of them have that label or node.
  [[nodiscard]] std::uint64_t count(std::size_t column, storage::LabelCode code) const;

  storage::RowSet events;
  /// For each column of labels or nodes, how many of the events have each code.
  std::map<std::size_t, std::map<storage::LabelCode, std::uint64_t>> codes;

  std::set<std::size_t> sampled;  ///< The columns whose automatic scales they may bear on.

 private:
  void add(const query::Source& source, const storage::Rows& rows);
};

}  // namespace stemdb::engine::upkeep
