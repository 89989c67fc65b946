// The subtrees that a search has yet to visit, the most promising first.
#pragma once

#include <optional>
#include <vector>

#include "query/plan/plan.h"

namespace stemdb::query {

class Frontier {
 public:
  struct Entry {
    Rank upper_bound{};  ///< No row that is still of interest beats this.
    double bound = 0;    ///< The plan's for the subtree.
    storage::Subtree tree{};
    Side side{};
    storage::ChildMask children = ~storage::ChildMask{0};  ///< Of a branch, those still to search.
    std::optional<std::uint16_t>
        row{};  ///< The row of a block whose rank `upper_bound` is, if known.
  };

  /// Starts with the table's runs.
  Frontier(const Source& source, const Plan& plan, Workspace& space);

  /// Opens branches until the best entry is a block. Empty if nothing is left that beats
  /// `threshold`.
  std::optional<Entry> next_block(const std::optional<Rank>& threshold, Workspace& space);

  /// The best entry, if that is a block that beats `threshold`.
  std::optional<Entry> ready_block(const std::optional<Rank>& threshold);

  [[nodiscard]] bool may_beat(const Rank& upper_bound, const std::optional<Rank>& threshold) const {
    return !threshold || !source_.settings.prune || upper_bound.beats(*threshold);
  }

  void push(const Entry& entry);

 private:
  struct Place {
    Rank upper_bound;
    std::size_t entry;

    bool operator<(const Place& other) const { return other.upper_bound.beats(upper_bound); }
  };

  Entry pop();
  void open(const Entry& entry, const std::optional<Rank>& threshold, Workspace& space);

  const Source& source_;
  const Plan& plan_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> vacant_;  // Among the entries.
  std::vector<Place> heap_;
};

}  // namespace stemdb::query
