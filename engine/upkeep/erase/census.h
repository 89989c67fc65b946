// The labels and nodes of the events that survive a deletion.
#pragma once

#include <unordered_map>

#include "engine/upkeep/erase/doomed_events.h"
#include "storage/table/branch.h"

namespace stemdb::engine::upkeep {

/// The source and the doomed events must outlive it.
class Census {
 public:
  /// It reads the blocks that lose events, and for the others their keys, where those are exact.
  Census(const query::Source& source, const DoomedEvents& doomed);

  [[nodiscard]] bool has(std::size_t column, storage::LabelCode code) const {
    return column < held_.size() && held_[column].contains(code);
  }
  /// The first call for a column reads it in every block.
  [[nodiscard]] std::uint64_t count(std::size_t column, storage::LabelCode code) const;

 private:
  /// `columns` are those that no key above has settled.
  void visit(const storage::Subtree& tree, const std::vector<std::size_t>& columns);
  bool take_from(const storage::Key& key, std::size_t column);

  const query::Source& source_;
  const DoomedEvents& doomed_;
  std::vector<storage::IdSet> held_;  // By column.
  mutable std::map<std::size_t, std::unordered_map<storage::LabelCode, std::uint64_t>> counts_;
};

}  // namespace stemdb::engine::upkeep
