// One column of rows in memory. layout.h says what a cell holds.
#pragma once

#include <algorithm>
#include <optional>

#include "storage/encoding/row_mask.h"

namespace stemdb::storage {

/// Empty if the row lacks the channel.
using Cell = std::optional<ByteView>;

/// Holds less than 4 GiB. While all its cells are alike in size, or all missing, it keeps nothing
/// for each row but the cell.
class Column {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool has(std::size_t row) const {
    return is_even() ? all_present_ : present_[row] != 0;
  }
  [[nodiscard]] std::size_t count_present(RowRange range) const;

  [[nodiscard]] bool all_of_size(RowRange range, std::size_t cell_bytes) const;

  [[nodiscard]] Cell cell(std::size_t row) const {
    return has(row) ? Cell{bytes({row, row + 1})} : std::nullopt;
  }
  /// The cells of the rows in `range`, end to end. A missing one takes no room.
  [[nodiscard]] ByteView bytes(RowRange range) const {
    if (is_even()) return {data_.data() + range.begin * cell_bytes_, range.size() * cell_bytes_};
    return {data_.data() + offsets_[range.begin], offsets_[range.end] - offsets_[range.begin]};
  }
  template <class T>
  [[nodiscard]] std::span<const T> values(RowRange range) const {
    return view_as<T>(bytes(range));
  }
  template <class T>
  [[nodiscard]] std::span<const T> values(std::size_t row) const {
    return values<T>({row, row + 1});
  }

  void push(ByteView cell) { std::ranges::copy(cell, extend(1, cell.size(), true)); }
  void push_missing(std::size_t count = 1) { extend(count, 0, false); }
  /// Adds `count` cells of `length` values each, all of which the caller must set.
  template <class T>
  T* push_blank(std::size_t count, std::size_t length) {
    return reinterpret_cast<T*>(extend(count, length * sizeof(T), true));
  }
  void append(const Column& other, RowRange range);
  void append(const Column& other, std::span<const std::uint32_t> rows);
  /// Keeps the first `size` rows.
  void truncate(std::size_t size);

 private:
  [[nodiscard]] bool is_even() const { return offsets_.empty(); }
  std::uint8_t* extend(std::size_t count, std::size_t cell_bytes, bool present);
  void make_uneven();

  std::size_t size_ = 0;
  bool all_present_ = false;  // These two while it is even,
  std::size_t cell_bytes_ = 0;
  std::vector<std::uint8_t> present_;  // and these otherwise.
  std::vector<std::uint32_t> offsets_;
  Bytes data_;  // It may be longer than the cells.
};

}  // namespace stemdb::storage
