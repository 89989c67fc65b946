// What storage does with each shape of column. A shape's code lives in the file named for it.
#pragma once

#include "storage/columns/block.h"
#include "storage/columns/key.h"

namespace stemdb::storage {

struct Codec {
  /// For `encode` and `summarise`, some row in the range has a value; for `decode`, some row in
  /// the block.
  void (*encode)(const Column& column, const ColumnType& type, RowRange range, StripWriter& out);
  void (*decode)(const BlockColumn& column, const ColumnType& type, RowRange range, Column& out);
  void (*summarise)(const Column& column, const ColumnType& type, RowRange range, ColumnKey& key);
  /// The decoded bytes at which a column fills a block.
  std::size_t max_bytes;
};

extern const Codec labels_codec, numbers_codec, geo_codec, wide_codec, bits_codec, text_codec;

inline const Codec& codec_for(Shape shape) {
  static constexpr std::array by_shape{&labels_codec, &numbers_codec, &geo_codec,
                                       &wide_codec,   &bits_codec,    &text_codec};
  return *by_shape[static_cast<std::size_t>(shape)];
}

/// Adds a cell of `length` values to `out` for each row in `range`, and returns where to write
/// them. The cells of the rows that have a value follow each other.
template <class T>
T* push_cells(const Presence& presence, RowRange range, std::size_t length, Column& out) {
  if (presence.all()) return out.push_blank<T>(range.size(), length);
  std::size_t present = 0;
  for (std::size_t row = range.begin; row < range.end; ++row) {
    if (presence.has(row)) {
      out.push_blank<T>(1, length);
      ++present;
    } else {
      out.push_missing();
    }
  }
  return out.push_blank<T>(0, length) - present * length;
}

/// Part `axis` of each row's cell, where `cells` holds `length` values for each row that has any.
/// The other rows repeat the value before, which widens no range and makes no difference.
template <class T>
std::vector<T> axis_of(const Column& column, RowRange range, std::span<const T> cells,
                       std::size_t length, std::size_t axis) {
  std::vector<T> values(range.size(), cells[axis]);
  if (cells.size() == values.size() * length) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = cells[i * length + axis];
    return values;
  }
  for (std::size_t i = 0, next = axis; i < values.size(); ++i) {
    if (column.has(range.begin + i)) {
      values[i] = cells[next];
      next += length;
    } else if (i != 0) {
      values[i] = values[i - 1];
    }
  }
  return values;
}

}  // namespace stemdb::storage
