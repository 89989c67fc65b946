// What the matchers of numbers and vectors share.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "query/matchers/matchers.h"

namespace stemdb::query {

/// What a cue gives for one axis.
struct Part {
  std::size_t axis;
  Range range;
  double scale;

  /// In scales, from the nearest of the values from `low` to `high`.
  [[nodiscard]] double distance(double low, double high) const {
    return std::max({range.low - high, low - range.high, 0.0}) / scale;
  }
};

/// Given the sum of the distances of `count` parts. One that `fades` never reaches 0.
inline double similarity_at(double sum, double count, bool fades) {
  if (!fades || sum == 0) return std::max(0.0, 1 - sum / count);
  // Rounding must neither make a value equal the cue, nor put it out of reach.
  return 1 / (1 + std::clamp(sum / count, 0x1p-52, std::numeric_limits<double>::max()));
}

/// For parts of which some have a period.
MatcherPtr match_angles(const Target& target, const std::vector<Part>& parts);

}  // namespace stemdb::query
