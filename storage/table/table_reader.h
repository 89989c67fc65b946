// Walks a table's blocks, and finds rows by id.
#pragma once

#include <functional>
#include <optional>

#include "storage/columns/block.h"
#include "storage/records/subtree.h"

namespace stemdb::storage {

/// Visits each block under the subtrees that `concerns` accepts, run by run. `visit` may checkpoint
/// a writer.
void for_each_block(const RecordSource& records, const Table& table,
                    const std::function<bool(const Extent&)>& concerns,
                    const std::function<void(const Subtree&)>& visit);

/// The same, for all of its blocks.
void for_each_block(const RecordSource& records, const Table& table, const auto& visit) {
  for_each_block(
      records, table, [](const Extent& /*extent*/) { return true; },
      [&](const Subtree& tree) { visit(Block{records.get(tree.ref)}); });
}

/// Visits the blocks that may have one of the labels in that column, and perhaps others.
void for_each_block_with(const RecordSource& records, const Table& table, std::size_t column,
                         std::span<const std::uint32_t> codes,
                         const std::function<void(const Block&)>& visit);

/// Calls visit(time, values) for each row that has a value in the column, in no order. It decodes
/// no other column. Given `codes`, it may leave out rows that have none of those labels.
template <class T>
void for_each_cell(const RecordSource& records, const Table& table, const Layout& layout,
                   std::size_t column, const auto& visit,
                   std::span<const std::uint32_t> codes = {}) {
  Column cells;
  const auto read = [&](const Block& block) {
    cells.truncate(0);
    decode_column(block.column(column), layout[column], {0, block.size()}, cells);
    block.times().for_each({0, block.size()}, [&](std::size_t row, std::int64_t time) {
      if (cells.has(row)) visit(time, cells.values<T>(row));
    });
  };
  codes.empty() ? for_each_block(records, table, read)
                : for_each_block_with(records, table, column, codes, read);
}

struct RowAddress {
  Ref block{};
  std::size_t row = 0;
};

std::optional<RowAddress> find_row(const RecordSource& records, const Table& table,
                                   std::uint64_t id);

/// The rows with ids from `first` to `last`, in order of id.
Rows read_id_range(const RecordSource& records, const Layout& layout, const Table& table,
                   std::uint64_t first, std::uint64_t last);

}  // namespace stemdb::storage
