// Distances along the Earth, taken as a sphere.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "stemdb/event.h"

namespace stemdb::query {

inline constexpr double earth_radius = 6'371'008.8;  ///< The mean, in metres.
inline constexpr double radians = std::numbers::pi / 180;

/// The chord is that of a unit sphere.
inline double metres_at_half_chord(double half_chord) {
  return 2 * earth_radius * std::asin(std::min(half_chord, 1.0));
}

inline double metres_between(GeoPoint a, GeoPoint b) {
  const double north = std::sin((a.latitude - b.latitude) * radians / 2);
  const double east = std::sin(std::remainder(a.longitude - b.longitude, 360) * radians / 2);
  const double rings = std::cos(a.latitude * radians) * std::cos(b.latitude * radians);
  return metres_at_half_chord(std::sqrt(north * north + rings * east * east));
}

}  // namespace stemdb::query
