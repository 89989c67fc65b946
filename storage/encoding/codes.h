// What kernels scan in place: one or two bytes a row.
#pragma once

#include <algorithm>
#include <cmath>

#include "storage/encoding/encoding.h"

namespace stemdb::storage {

struct Codes {
  const std::uint8_t* data = nullptr;
  bool wide = false;
  std::uint16_t max = 0;

  /// Throws damaged unless the strip has one or two bytes a row.
  static Codes of(const Encoded& strip) {
    expect(strip.header.width == 1 || strip.header.width == 2, "a strip of codes is malformed");
    return {strip.data.data(), strip.header.width == 2, strip.header.max_code};
  }

  std::uint16_t operator[](std::size_t row) const {
    return wide ? reinterpret_cast<const std::uint16_t*>(data)[row] : data[row];
  }

  /// Calls visit(i, code of row first + i) for each i below `count`.
  template <class Visit>
  void for_each(std::size_t first, std::size_t count, Visit visit) const {
    const auto loop = [&](const auto* codes) {
      for (std::size_t i = 0; i < count; ++i) visit(i, std::uint16_t{codes[first + i]});
    };
    wide ? loop(reinterpret_cast<const std::uint16_t*>(data)) : loop(data);
  }
};

/// Reals by their places on a grid. If `codes.max` is 0, there may be no codes to read.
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
