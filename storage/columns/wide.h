// Long vectors and embeddings in a block, row by row. Rows without a value take no room.
#pragma once

#include <optional>
#include <span>

#include "storage/columns/block.h"

namespace stemdb::storage {

/// One byte for each part of each vector: its cell on that axis's grid of 256. Cosine vectors are
/// sketched, and keyed, at unit length.
struct WideSketch {
  std::span<const double> origins;
  std::span<const double> steps;
  ByteView cells;
};

/// Empty for a few rows, which would not repay it.
std::optional<WideSketch> wide_sketch(const BlockColumn& column, std::size_t dimensions);

/// The sum of squares, in order.
double squared_length(std::span<const double> vector);

/// Whether the product of two such squared lengths neither overflows nor vanishes.
inline bool has_usable_length(std::span<const double> vector) {
  const double squared = squared_length(vector);
  return squared >= 1e-150 && squared <= 1e150;
}

}  // namespace stemdb::storage
