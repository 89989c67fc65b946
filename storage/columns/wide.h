// Long vectors and embeddings in a block, row by row. Rows without a value take no room.
#pragma once

#include <cmath>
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

/// `squared` is the squared length of `cue`. A vector of no length has a cosine of 0.
inline double cosine_between(std::span<const double> cue, double squared,
                             std::span<const double> vector) {
  double dot = 0;
  double own = 0;
  for (std::size_t i = 0; i < cue.size(); ++i) {
    dot += cue[i] * vector[i];
    own += vector[i] * vector[i];
  }
  return dot == 0 ? 0 : dot / std::sqrt(squared * own);
}

/// Whether the product of two squared lengths neither overflows nor vanishes.
inline bool has_usable_length(std::span<const double> vector) {
  const double squared = squared_length(vector);
  return squared >= 1e-150 && squared <= 1e150;
}

}  // namespace stemdb::storage
