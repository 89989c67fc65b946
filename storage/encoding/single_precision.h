// How a float32 channel rounds its values and its cues.
#pragma once

#include <cmath>

namespace stemdb::storage {

/// The nearest float, or an infinity if it is too large for one.
inline double to_single(double value) {
  constexpr double overflow = 0x1.ffffffp127;
  return std::abs(value) >= overflow ? std::copysign(HUGE_VAL, value) : static_cast<float>(value);
}

}  // namespace stemdb::storage
