// Bit patterns in a block: a strip of codes for each 16-bit word.
#include <utility>

#include "storage/columns/codecs.h"

namespace stemdb::storage {
namespace {

void encode_bits(const Column& column, const ColumnType& type, RowRange range, StripWriter& out) {
  const std::size_t words = words_for(type.dimensions);
  for (std::size_t word = 0; word < words; ++word) {
    out.add_codes(axis_of(column, range, column.values<std::uint16_t>(range), words, word));
  }
}

void decode_bits(const BlockColumn& column, const ColumnType& type, RowRange range, Column& out) {
  const std::size_t words = words_for(type.dimensions);
  auto* cells = push_cells<std::uint16_t>(column.presence(), range, words, out);
  for (std::size_t word = 0; word < words; ++word) {
    column.integers(word).for_each(range,
                                   [&, next = word](std::size_t i, std::uint16_t bits) mutable {
                                     if (column.presence().has(range.begin + i))
                                       cells[std::exchange(next, next + words)] = bits;
                                   });
  }
}

// The key's corners are the bits that all rows have and the bits that any has.
void summarise_bits(const Column& column, const ColumnType& type, RowRange range, ColumnKey& key) {
  const std::size_t words = words_for(type.dimensions);
  const std::size_t axes = std::min(type.dimensions, max_key_axes);
  const auto cells = column.values<std::uint16_t>(range);
  std::vector<std::uint16_t> all(words_for(axes), 0xFFFF);
  std::vector<std::uint16_t> any(words_for(axes), 0);
  for (std::size_t first = 0; first < cells.size(); first += words) {
    for (std::size_t word = 0; word < all.size(); ++word) {
      all[word] &= cells[first + word];
      any[word] |= cells[first + word];
    }
  }
  std::vector<double> corners(2 * axes);
  for (std::size_t bit = 0; bit < axes; ++bit) {
    corners[bit] = bit_at(all, bit) ? 1 : 0;
    corners[axes + bit] = bit_at(any, bit) ? 1 : 0;
  }
  key.include_points(corners, axes);
}

}  // namespace

const Codec bits_codec{encode_bits, decode_bits, summarise_bits, 1 << 20};

}  // namespace stemdb::storage
