// Builds a run from left to right, out of new rows and whole subtrees of old runs.
#pragma once

#include <optional>
#include <vector>

#include "storage/records/record_writer.h"
#include "storage/table/block_cutter.h"
#include "storage/table/branch.h"

namespace stemdb::storage {

/// Every block and branch but the last of its level comes out about half full at least. Each call
/// may checkpoint the writer.
class RunBuilder {
 public:
  RunBuilder(RecordWriter& writer, const Layout& layout, std::size_t threads = 1);

  /// What is added must come after all that was added before.
  void add(const Rows& rows, RowRange range);
  void add(KeyedSubtree subtree);

  /// Whether adding a subtree now would leave nothing underfull before it. If not, add its parts.
  [[nodiscard]] bool can_add(std::uint32_t height) const;

  /// Empty if nothing was added.
  std::optional<Subtree> finish();

 private:
  /// Returns how many rows it has.
  std::size_t write(CutBlock block);
  void flush_rows(bool evenly);
  void flush_level(std::size_t height, bool evenly);
  void push(KeyedSubtree subtree);

  RecordWriter& writer_;
  const Layout& layout_;
  std::size_t threads_;
  BlockCutter cutter_;
  Rows rows_;                                      // Waiting for a block.
  std::vector<std::vector<KeyedSubtree>> levels_;  // By height, waiting for a branch.
};

}  // namespace stemdb::storage
