// Which labels of a store that may be damaged can still be read.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "engine/upkeep/damage/fault_list.h"
#include "query/source/source.h"

namespace stemdb::engine::upkeep {

class IntactLabels {
 public:
  /// Reads every label, and adds a fault for each channel that has lost some.
  IntactLabels(const query::Source& source, FaultList& faults);

  /// By code. Null for a column that has no dictionary.
  [[nodiscard]] const std::vector<bool>* of(std::size_t column) const {
    const auto found = intact_.find(column);
    return found != intact_.end() ? &found->second : nullptr;
  }

  /// True for any codes of a column that has no dictionary.
  [[nodiscard]] bool has(std::size_t column, std::span<const storage::LabelCode> codes) const {
    const std::vector<bool>* intact = of(column);
    return intact == nullptr || std::ranges::all_of(codes, [&](storage::LabelCode code) {
             return code < intact->size() && (*intact)[code];
           });
  }

 private:
  std::map<std::size_t, std::vector<bool>> intact_;
};

}  // namespace stemdb::engine::upkeep
