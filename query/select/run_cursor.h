// Streams the selected rows of one run.
#pragma once

#include <optional>
#include <vector>

#include "query/plan/plan.h"

namespace stemdb::query {

/// Which rows a cursor yields, and in which direction.
struct Traversal {
  const Source& source;
  Plan filter;
  Span span;
  bool reverse;
  std::optional<storage::Position> after;
  std::vector<bool> wanted;  ///< By column. The others come as missing.

  [[nodiscard]] bool precedes(storage::Position a, storage::Position b) const {
    return reverse ? b < a : a < b;
  }
};

class RunCursor {
 public:
  RunCursor(const Traversal& traversal, const storage::Subtree& run, Workspace& space);

  /// Of the next row. Empty at the end.
  std::optional<storage::Position> peek();

  /// After peek(), moves rows that precede `limit` to `out`: one at least, `most` at most.
  std::size_t take(storage::Rows& out, std::size_t most, std::optional<storage::Position> limit);

 private:
  [[nodiscard]] bool may_hold(const storage::Extent& extent) const;
  void open(const storage::Subtree& tree);
  void select(const storage::Block& block, const storage::Extent& extent);
  void mark_candidates(const storage::Block& block);
  void decode(const storage::Block& block, std::span<const std::uint32_t> picked,
              storage::Rows& out);

  const Traversal* traversal_;
  Workspace* space_;
  std::vector<storage::Subtree> waiting_;  // The next one is last.
  std::optional<storage::Block> block_;
  storage::Rows found_;  // The times and ids of the block's candidates,
  storage::Order rows_;  // and where they are in it.
  std::vector<storage::RowRange> found_ranges_;
  storage::Order selected_;  // Of those, in the traversal's direction.
  std::size_t next_selected_ = 0;
  storage::Column scattered_;
  storage::Rows decoded_;  // Selected rows that wait for those of other runs.
  std::size_t next_decoded_ = 0;
};

}  // namespace stemdb::query
