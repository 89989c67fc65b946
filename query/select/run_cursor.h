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

  [[nodiscard]] bool precedes(storage::Position a, storage::Position b) const {
    return reverse ? b < a : a < b;
  }
};

class RunCursor {
 public:
  RunCursor(const Traversal& traversal, const storage::Subtree& run, Workspace& space);

  /// Of the next row. Empty at the end. If none is decoded yet, it decodes up to `batch` rows.
  std::optional<storage::Position> peek(std::size_t batch);

  /// After peek(), moves decoded rows that precede `limit` to `out`: one at least, `most` at most.
  std::size_t take(storage::Rows& out, std::size_t most, std::optional<storage::Position> limit);

 private:
  [[nodiscard]] bool may_hold(const storage::Extent& extent) const;
  void open(const storage::Subtree& tree);
  void select(const storage::Block& block);
  void decode(const storage::Block& block, std::span<const std::uint32_t> rows);

  const Traversal* traversal_;
  Workspace* space_;
  std::vector<storage::Subtree> waiting_;  // The next one is last.
  std::optional<storage::Block> block_;
  std::vector<std::uint32_t> selected_;  // The block's rows, in the traversal's direction.
  std::size_t next_selected_ = 0;
  storage::Rows decoded_;
  std::size_t next_decoded_ = 0;
};

}  // namespace stemdb::query
