// Sixteen bits that say what a track is known not to have, so that 0 tells nothing.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

namespace stemdb::storage {

using Mark = std::uint16_t;

/// In the mark of a column of labels, this bit is set if the track has no such code.
constexpr Mark mark_of_label(std::uint32_t code) { return 1U << code % 16; }

/// One axis of a bounding box. The two bytes of a mark say by how many 255ths a track's own range
/// lies within each end: a complement-coded weight.
struct Reach {
  [[nodiscard]] double width() const { return std::isfinite(high - low) ? high - low : 0; }
  [[nodiscard]] Reach narrowed(Mark mark) const {
    const double unit = width() * (1.0 / 255);
    return {low + unit * (mark & 0xFF), high - unit * (mark >> 8)};
  }
  /// The tightest whose narrowed() covers `inner`, which this covers.
  [[nodiscard]] Mark mark_of(Reach inner) const;

  /// How far a value lies from one end, as a share of the width, which is not 0.
  [[nodiscard]] double depth(double value, bool from_high) const {
    return (from_high ? high - value : value - low) / width();
  }

  double low;
  double high;
};

/// The first two axes of a track's box. A track that crosses it leaves two corners empty. Each four
/// bits of a mark are the sixteenths that its points' two depths from one corner add up to at
/// least.
struct Plane {
  static constexpr unsigned corners = 4;

  static constexpr double cut(Mark mark, unsigned corner) {
    return (mark >> 4 * corner & 15) / 16.0;
  }
  static constexpr bool is_high(unsigned corner, unsigned axis) {
    return (corner >> axis & 1) != 0;
  }

  [[nodiscard]] bool is_flat() const { return !(axes[0].width() > 0 && axes[1].width() > 0); }
  /// It covers the points, which have `dimensions` values each.
  [[nodiscard]] Mark mark_of(std::span<const double> points, std::size_t dimensions) const;
  /// For the points that have `mark` in `inner`, which it covers.
  [[nodiscard]] Mark mark_of(const Plane& inner, Mark mark) const;

  std::array<Reach, 2> axes;
};

}  // namespace stemdb::storage
