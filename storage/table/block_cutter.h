// Decides where blocks end, and encodes them.
#pragma once

#include <optional>
#include <vector>

#include "storage/columns/block_writer.h"
#include "storage/records/subtree.h"

namespace stemdb::storage {

/// A block that is ready to be stored.
struct CutBlock {
  Bytes head;
  Bytes payload;
  Extent extent;
  ListedKey key;
};

/// It learns from each block how to make the next. Copies may work on other threads.
class BlockCutter {
 public:
  BlockCutter(const Layout& layout, std::size_t max_weight)
      : layout_(layout), max_weight_(max_weight) {}

  [[nodiscard]] double fullness(const Rows& rows, RowRange range) const {
    return storage::fullness(rows, layout_, range, max_weight_);
  }
  /// The end of the longest start of `range` that fits a block. One row always does.
  [[nodiscard]] std::size_t fit(const Rows& rows, RowRange range) const;

  /// One block, of the first rows of `range`.
  CutBlock cut_start(const Rows& rows, RowRange range) {
    return cut(rows, {range.begin, fit(rows, range)}, true);
  }
  /// All of `range`, which fills few blocks. Unless it is cut `evenly`, the last may be small.
  std::vector<CutBlock> cut_rest(const Rows& rows, RowRange range, bool evenly);
  /// All but one or two blocks' worth of `range`, on up to that many threads.
  std::vector<CutBlock> cut_most(const Rows& rows, RowRange range, std::size_t threads);

 private:
  /// `range` fits a block.
  CutBlock cut(const Rows& rows, RowRange range, bool may_leave_rows);

  const Layout& layout_;
  std::size_t max_weight_;
  std::size_t blocks_ = 0;
  double bytes_per_row_ = 0;  // In the latest blocks.
  std::optional<Survey> survey_;
};

}  // namespace stemdb::storage
