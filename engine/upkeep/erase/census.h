// How many of the events that survive a deletion have each label and node.
#pragma once

#include <map>
#include <vector>

#include "engine/upkeep/erase/doomed_events.h"

namespace stemdb::engine::upkeep {

class Census {
 public:
  /// Reads the columns of labels and nodes of every block.
  Census(const query::Source& source, const DoomedEvents& doomed);

  [[nodiscard]] std::uint64_t count(std::size_t column, storage::LabelCode code) const;

 private:
  std::map<std::size_t, std::vector<std::uint64_t>> counts_;  // By column, then by code.
};

}  // namespace stemdb::engine::upkeep
