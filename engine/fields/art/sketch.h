// Codes a wide channel in bytes, since boxes around many nodes rule out nothing in so many parts.
//
// A value's code is its count of steps modulo 256, so no range is needed. Two codes that lie n
// apart on that circle stand for values more than n - 1 steps apart. A step is a fixed share of
// what the vigilance allows a part. All of this is part of the file format.
#pragma once

#include <cstdint>

#include "engine/fields/art/equations.h"

namespace stemdb::engine::fields {

/// A node's box in a sketched slot. All else is 0 if it has not seen the slot.
struct Sketch {
  bool seen = false;
  /// The low corner, summed over runs of parts. Sums lie no further apart than their parts do, and
  /// they rule out most nodes from an eighth of the bytes.
  storage::Bytes sums{};
  std::uint32_t size = 0;  ///< In steps, rounded down.
  storage::Bytes corner{};
  storage::Bytes widths{};  ///< 255 for that or more.

  bool operator==(const Sketch&) const = default;
};

/// A point in a sketched slot.
struct SketchProbe {
  bool present = false;
  storage::SketchCodes sums{};  ///< Each repeated for all entries of a page.
  storage::SketchCodes codes{};
  std::uint16_t sums_limit = 0;  ///< No node that matches has sums further away,
  std::int32_t limit = 0;        ///< nor a greater size and gap together, in steps.
};

/// The length of a sketch's sums.
std::size_t sum_count(const Slot& slot);
/// The length of its corner, and of its widths.
std::size_t code_count(const Slot& slot);

void sketch_node(const Slot& slot, const NodeRecord& node, Sketch& sketch);
void sketch_point(const Slot& slot, std::span<const double> point, SketchProbe& probe);

/// The least gap in scales between a point and a box, for the steps that near_boxes() counted.
double least_gap(const Slot& slot, std::int32_t steps);

}  // namespace stemdb::engine::fields
