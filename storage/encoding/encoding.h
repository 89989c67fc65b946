// How an array of integers or reals is packed into bytes. Each encoding has a file of its own, and
// a line in one of the tables in strip.cc.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "storage/system/bytes.h"

namespace stemdb::storage {

/// These numbers are stored. The last two are not arrays of values: see codes.h and strip.h.
enum class EncodingId : std::uint8_t {
  integers,
  sequence,
  decimals,
  single_bits,
  double_bits,
  sketch,
  bytes,
};

/// Stored beside a strip's bytes. Its encoding gives the numbers their meaning.
struct StripHeader {
  std::int64_t base = 0;
  std::uint64_t step = 0;
  EncodingId encoding = EncodingId::integers;
  /// Each value takes this many bytes at least, which the block checks. An encoding that reads more
  /// checks its own bounds.
  std::uint8_t width = 0;
  std::uint8_t exponent = 0;
  std::uint16_t max_code = 0;  ///< If the width is at most 2.
};

inline constexpr unsigned max_exponent = 9;

struct Encoded {
  StripHeader header{};
  ByteView data{};  ///< 8-aligned.
};

/// Where codes place their values: from origin + step * code, up to `slack` steps above that. A
/// step of infinity tells nothing.
struct Grid {
  double origin = 0;
  double step = 0;
  double slack = 0;
};

/// What an encoding's analysis leaves for its encoder.
using Digits = std::vector<std::int64_t>;

/// Lossless. T is std::int64_t or double.
template <class T>
struct Encoding {
  EncodingId id;
  /// Empty if the encoding cannot hold the values, or would not repay its use.
  std::optional<StripHeader> (*analyse)(std::span<const T> values, Digits& digits);
  /// Appends to `out`, whose size is a multiple of 8.
  void (*encode)(std::span<const T> values, const Digits& digits, const StripHeader& header,
                 Bytes& out);
  /// Writes `count` values to `out`, `stride` apart.
  void (*decode)(const Encoded& strip, std::size_t first, std::size_t count, T* out,
                 std::size_t stride);
  T (*fetch)(const Encoded& strip, std::size_t index);

  /// For integers: where the first `count` values have `value`, or else `count`.
  std::size_t (*find)(const Encoded& strip, std::size_t count, T value) = nullptr;
  /// For reals: the grid, if the bytes are codes on one that a kernel can scan in place. A column
  /// keeps a sketch beside any other strip.
  std::optional<Grid> (*grid)(const StripHeader& header) = nullptr;
};

}  // namespace stemdb::storage
