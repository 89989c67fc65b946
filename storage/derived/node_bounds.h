// A node's bounds as they are stored, without loss.
//
// Each run of 16 parts starts with a byte. Its bit 0 says that each part has one number, which is
// both bounds, and its bit 1 that the numbers are floats and not doubles.
#pragma once

#include <span>
#include <vector>

#include "storage/system/bytes.h"

namespace stemdb::storage {

/// Appends to `packed`. There are two bounds for each part.
void pack_bounds(std::span<const double> bounds, Bytes& packed);

/// Throws damaged unless `packed` holds just so many parts.
void unpack_bounds(ByteView packed, std::size_t parts, std::vector<double>& bounds);

}  // namespace stemdb::storage
