// Numbers, short vectors and places on the globe in a block: an exact strip for each axis, and for
// kernels a sketch of whatever they cannot scan.
#pragma once

#include <array>

#include "storage/columns/block.h"

namespace stemdb::storage {

/// An axis of a `numbers` or `geo` column: its own strip, or else its sketch.
Quantised scannable_axis(const BlockColumn& column, std::size_t dimensions, std::size_t axis);

inline bool is_on_globe(double latitude, double longitude) {
  return latitude >= -90 && latitude <= 90 && longitude >= -180 && longitude <= 360;
}

/// A point on the unit sphere. Keys of `geo` columns hold these, since they have no
/// seam at the date line and no singularity at the poles.
using SpherePoint = std::array<double, 3>;
SpherePoint sphere_point(double latitude, double longitude);

/// In format 1 a `geo` column is scanned by these, and not by its own axes.
bool has_sphere_sketches(const BlockColumn& column);
Quantised sphere_sketch(const BlockColumn& column, std::size_t axis);

}  // namespace stemdb::storage
