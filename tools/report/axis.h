// Cuts the range of some numbers into bins of a round width.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

namespace stemdb::tools {

struct Spread {
  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
    whole = whole && value == std::floor(value);
  }

  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  bool whole = true;  ///< Every value is an integer.
};

/// Bin i holds the values from edge(i) up to, but without, edge(i + 1).
class Axis {
 public:
  /// At most `most` + 1 bins, for a spread that holds a value.
  Axis(const Spread& spread, std::size_t most);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] double edge(std::size_t bin) const;
  [[nodiscard]] std::size_t bin_of(double value) const {
    return static_cast<std::size_t>(
        std::clamp(steps_to(value) - first_, 0.0, static_cast<double>(size_ - 1)));
  }

 private:
  // The allowance keeps 0.3 out of the bin that ends at 0.3, though 0.3 / 0.1 is below 3.
  [[nodiscard]] double steps_to(double value) const { return std::floor(value / width_ + 1e-9); }

  double width_ = 1;
  double first_ = 0;  // In widths.
  std::size_t size_ = 1;
};

}  // namespace stemdb::tools
