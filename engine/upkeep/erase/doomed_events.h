// The events that a deletion names, and the labels and nodes that they and the others have.
#pragma once

#include <map>
#include <vector>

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

 private:
  void add(const storage::Layout& layout, const storage::Rows& rows);
};

/// How many of the events that survive have each label and node.
class Census {
 public:
  /// Reads the columns of labels and nodes of every block.
  Census(const query::Source& source, const DoomedEvents& doomed);

  [[nodiscard]] std::uint64_t count(std::size_t column, storage::LabelCode code) const;

 private:
  std::map<std::size_t, std::vector<std::uint64_t>> counts_;  // By column, then by code.
};

}  // namespace stemdb::engine::upkeep
