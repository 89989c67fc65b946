// Events in memory, column by column, with labels as codes. layout.h says what a cell holds.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "storage/records/subtree.h"
#include "storage/system/bytes.h"

namespace stemdb::storage {

/// Empty if the row lacks the channel.
using Cell = std::optional<ByteView>;

struct RowRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// Holds less than 4 GiB.
class Column {
 public:
  [[nodiscard]] std::size_t size() const { return present_.size(); }
  [[nodiscard]] bool has(std::size_t row) const { return present_[row] != 0; }
  [[nodiscard]] std::size_t count_present(RowRange range) const;

  [[nodiscard]] bool all_of_size(RowRange range, std::size_t cell_bytes) const;

  [[nodiscard]] Cell cell(std::size_t row) const {
    return has(row) ? Cell{bytes({row, row + 1})} : std::nullopt;
  }
  /// The cells of the rows in `range`, end to end. A missing one takes no room.
  [[nodiscard]] ByteView bytes(RowRange range) const {
    return ByteView{data_}.subspan(offsets_[range.begin],
                                   offsets_[range.end] - offsets_[range.begin]);
  }
  template <class T>
  [[nodiscard]] std::span<const T> values(RowRange range) const {
    return view_as<T>(bytes(range));
  }
  template <class T>
  [[nodiscard]] std::span<const T> values(std::size_t row) const {
    return values<T>({row, row + 1});
  }

  void push(ByteView cell);
  void push_missing(std::size_t count = 1);
  /// Adds `count` cells of `length` values each, for the caller to fill.
  template <class T>
  T* push_blank(std::size_t count, std::size_t length) {
    return reinterpret_cast<T*>(extend(count, length * sizeof(T)));
  }
  void append(const Column& other, RowRange range);
  void append(const Column& other, std::span<const std::uint32_t> rows);
  /// Keeps the first `size` rows.
  void truncate(std::size_t size) {
    present_.erase(present_.begin() + size, present_.end());
    offsets_.erase(offsets_.begin() + size + 1, offsets_.end());
    data_.erase(data_.begin() + offsets_.back(), data_.end());
  }

 private:
  std::uint8_t* extend(std::size_t count, std::size_t cell_bytes);

  std::vector<std::uint8_t> present_;
  std::vector<std::uint32_t> offsets_{0};
  Bytes data_;
};

inline constexpr std::int64_t no_end = std::numeric_limits<std::int64_t>::min();

/// Every member has the same number of rows.
struct Rows {
  explicit Rows(std::size_t column_count = 0) : columns(column_count) {}

  [[nodiscard]] std::size_t size() const { return ids.size(); }
  [[nodiscard]] bool empty() const { return ids.empty(); }
  [[nodiscard]] RowRange all() const { return {0, size()}; }
  [[nodiscard]] Position position(std::size_t row) const { return {times[row], ids[row]}; }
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
  void truncate(std::size_t size);
  /// Adds columns that every row lacks.
  void widen(std::size_t column_count);
  void sort_by_position();
  void sort_by_id();

  std::vector<std::uint64_t> ids;
  std::vector<std::int64_t> times;
  std::vector<std::int64_t> ends;  ///< no_end for an instant.
  std::vector<Column> columns;
};

}  // namespace stemdb::storage
