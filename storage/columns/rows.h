// Events in memory, column by column, with labels as codes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "storage/columns/column.h"
#include "storage/columns/order.h"
#include "storage/records/subtree.h"
#include "storage/system/bytes.h"

namespace stemdb::storage {

inline constexpr std::int64_t no_end = std::numeric_limits<std::int64_t>::min();

inline std::optional<Time> end_at(std::int64_t end) {
  return end == no_end ? std::nullopt : std::optional{time_at(end)};
}

/// Every member has the same number of rows.
struct Rows {
  explicit Rows(std::size_t column_count = 0) : columns(column_count) {}

  [[nodiscard]] std::size_t size() const { return ids.size(); }
  [[nodiscard]] bool empty() const { return ids.empty(); }
  [[nodiscard]] RowRange all() const { return {0, size()}; }
  [[nodiscard]] Position position(std::size_t row) const { return {times[row], ids[row]}; }
  /// Its end, or its time if it has none.
  [[nodiscard]] std::int64_t last_moment(std::size_t row) const {
    return std::max(times[row], ends[row]);
  }
  /// Bytes in memory, roughly.
  [[nodiscard]] std::size_t weight(RowRange range) const;
  /// Whether they take so much memory that they should go to their table now.
  [[nodiscard]] bool should_flush() const {
    return weight(all()) + size() * columns.size() * 5 > std::size_t{16} << 20;
  }
  [[nodiscard]] Extent extent(RowRange range) const;

  /// `other` has the same columns.
  void append(const Rows& other, RowRange range);
  void append(const Rows& other, std::span<const std::uint32_t> rows);
  /// Only their ids, times and ends. The caller adds the columns.
  void append_times(const Rows& other, std::span<const std::uint32_t> rows);
  void truncate(std::size_t size);
  /// Adds columns that every row lacks.
  void widen(std::size_t column_count);
  /// Sorts some of the rows' indexes.
  void order_by_position(Order& order) const;
  void sort_by_position();
  void sort_by_id();

  std::vector<std::uint64_t> ids;
  std::vector<std::int64_t> times;
  std::vector<std::int64_t> ends;  ///< no_end for an instant.
  std::vector<Column> columns;
};

}  // namespace stemdb::storage
