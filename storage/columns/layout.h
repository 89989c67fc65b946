// How each channel kind's values are held, in memory and in blocks.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "storage/system/bytes.h"
#include "storage/words/language.h"

namespace stemdb::storage {

/// With what a cell of that shape holds.
enum class Shape {
  labels,   ///< LabelCodes: one for a symbol or a field's node id, any number for a set.
  numbers,  ///< Doubles: a number or a short vector, stored axis by axis.
  geo,      ///< Two doubles: latitude and longitude.
  wide,     ///< Doubles: a long or cosine vector, stored row by row.
  bits,     ///< 16-bit words, lowest bit first, with unused bits 0.
  text,     ///< UTF-8.
};

/// A longer vector is `wide`.
inline constexpr std::size_t max_narrow_dimensions = 8;

struct ColumnType {
  Shape shape = Shape::labels;
  std::size_t dimensions = 1;
  bool cosine = false;
  const Language* language = nullptr;  ///< Of text whose words are indexed.
};

/// By column number. Columns are only ever added, and a block lacks those added after it.
using Layout = std::vector<ColumnType>;

constexpr std::size_t words_for(std::size_t bits) { return divide_up(bits, 16); }

constexpr bool bit_at(std::span<const std::uint16_t> words, std::size_t bit) {
  return (words[bit / 16] >> bit % 16 & 1) != 0;
}

/// How a float32 channel rounds its values and cues: to the nearest float, or to an infinity if it
/// is too large for one.
inline double to_single(double value) {
  constexpr double overflow = 0x1.ffffffp127;
  return std::abs(value) >= overflow ? std::copysign(HUGE_VAL, value) : static_cast<float>(value);
}

}  // namespace stemdb::storage
