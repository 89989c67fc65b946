// How an array of integers or reals becomes bytes, in two steps. Its encoding turns the values into
// integers, and those into unsigned codes above a base. Its packing (packing.h) lays out the codes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "storage/system/bytes.h"

namespace stemdb::storage {

/// These numbers are stored. The last two are not arrays of values: see strip.h.
enum class EncodingId : std::uint8_t {
  integers,
  sequence,
  decimals,
  single_bits,
  double_bits,
  sketch,
  bytes,
};

/// These numbers are stored. `zstd` is `whole_bytes`, compressed.
enum class PackingId : std::uint8_t { whole_bytes, bits, frames, zstd, table };

/// Stored beside a strip's bytes. Integer i is base + step * code i, modulo 2^64.
struct StripHeader {
  /// A scan sees the upper 16 bits of a longer code: the code shifted by this.
  [[nodiscard]] unsigned shift() const { return bits > 16 ? bits - 16U : 0; }
  void set_max(std::uint64_t code) {
    bits = std::bit_width(code);
    max_code = code >> shift();
  }

  std::int64_t base = 0;
  std::uint64_t step = 0;
  EncodingId encoding = EncodingId::integers;
  PackingId packing = PackingId::whole_bytes;
  std::uint8_t width = 0;  ///< Of a code in whole bytes: 0, 1, 2, 4 or 8.
  std::uint8_t exponent = 0;
  std::uint8_t bits = 0;       ///< Of the largest code. Format 1 has 0.
  std::uint16_t max_code = 0;  ///< As a scan sees it.
  std::uint16_t count = 0;     ///< Of the codes. It may be 0 if they are in whole bytes.
};

inline constexpr unsigned max_exponent = 9;

/// This many bytes after any strip can be read.
inline constexpr std::size_t strip_overrun = 128;

struct Encoded {
  StripHeader header{};
  ByteView data{};  ///< 8-aligned, and no longer compressed.
};

/// Where codes place their values: from origin + step * code, up to `slack` steps above that. A
/// step of infinity tells nothing.
struct Grid {
  double origin = 0;
  double step = 0;
  double slack = 0;
};

/// Reals as integers, without loss. Each has a file of its own, and a line in a table in strip.cc.
struct RealEncoding {
  EncodingId id;
  /// Sets an integer for each value, and returns the exponent. Empty if it cannot hold them.
  std::optional<std::uint8_t> (*encode)(std::span<const double> values,
                                        std::vector<std::int64_t>& integers);
  /// Writes the reals to `out`, `stride` apart.
  void (*decode)(std::span<const std::int64_t> integers, unsigned exponent, double* out,
                 std::size_t stride);
  /// The grid, if the codes lie on one. A column keeps a sketch beside any other strip.
  std::optional<Grid> (*grid)(const StripHeader& header);
};

/// The fewest digits after the point with which all values can be written, if there are few enough
/// for the `decimals` encoding.
std::optional<std::uint8_t> decimal_exponent(std::span<const double> values);
/// The double nearest to digits / 10^exponent, if the digits are a whole number below 2^53.
double decimal_of(double digits, unsigned exponent);

}  // namespace stemdb::storage
