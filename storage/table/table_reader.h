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
