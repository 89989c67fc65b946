// What kernels scan: a code of up to 16 bits for each row of a block.
#pragma once

#include <algorithm>
#include <cmath>

#include "storage/encoding/packing.h"

namespace stemdb::storage {

/// Room for a block's unpacked codes.
struct alignas(64) CodeBuffer {
  std::array<std::uint16_t, max_block_rows + 64> codes;
};

class Codes {
 public:
  /// One or two bytes for each row, of which any chunk can be read to its end.
  struct Array {
    const std::uint8_t* data;
    bool wide;

    std::uint16_t operator[](std::size_t row) const {
      return wide ? reinterpret_cast<const std::uint16_t*>(data)[row] : data[row];
    }
  };

  Codes() = default;
  /// The strip has a code for each row.
  explicit Codes(const Encoded& strip) : strip_(strip) {}

  [[nodiscard]] std::uint16_t max() const { return strip_.header.max_code; }

  /// Whether the strip itself is an Array.
  [[nodiscard]] bool in_place() const {
    const StripHeader& header = strip_.header;
    return header.packing == PackingId::bits ? header.bits >= 16
                                             : header.width == 1 || header.width == 2;
  }

  /// Right for `rows`. It lies in `buffer`, unless it is in place.
  Array read(const RowMask& rows, CodeBuffer& buffer) const {
    const StripHeader& header = strip_.header;
    if (in_place()) return {strip_.data.data(), header.width != 1};
    packing_of(header).unpack_rows(strip_, rows, buffer.codes.data());
    return {bytes_of(buffer.codes).data(), true};
  }

  /// Removes rows whose code is not from `low` to `high`, as far as that is quicker than reading.
  void narrow(std::uint16_t low, std::uint16_t high, RowMask& rows) const {
    const Packing& packing = packing_of(strip_.header);
    if (packing.narrow == nullptr || (low == 0 && high >= max()) ||
        (rows.chunks & (rows.chunks - 1)) == 0)
      return;
    const unsigned shift = strip_.header.shift();
    packing.narrow(strip_, std::uint64_t{low} << shift,
                   std::uint64_t{high} << shift | first_bits(shift), rows);
  }

 private:
  Encoded strip_;
};

/// Reals by their places on a grid.
struct Quantised {
  Codes codes;
  Grid grid;
};

/// `cells` equal cells from `low` to `high`.
inline Grid grid_over(double low, double high, double cells) {
  const double step = (high - low) / cells;
  return {low, std::isnormal(step) || low == high ? step : HUGE_VAL, 1};
}

inline std::uint16_t cell_of(const Grid& grid, double value, std::uint16_t last_cell) {
  if (!std::isnormal(grid.step)) return 0;
  return static_cast<std::uint16_t>(std::min<double>((value - grid.origin) / grid.step, last_cell));
}

}  // namespace stemdb::storage
