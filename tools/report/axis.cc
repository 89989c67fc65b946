#include "tools/report/axis.h"

namespace stemdb::tools {

Axis::Axis(const Spread& spread, std::size_t most) {
  const auto parts = static_cast<double>(most);
  const double magnitude = std::max(std::abs(spread.low), std::abs(spread.high));
  // No narrower than the values can tell apart. Dividing first cannot overflow.
  const double least = std::max(
      {spread.high / parts - spread.low / parts, magnitude * 1e-12, spread.whole ? 1.0 : 1e-300});
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double multiple : {10.0, 5.0, 2.0, 1.0}) {
    if (multiple == 10.0 || multiple * power >= least) width_ = multiple * power;
  }
  first_ = steps_to(spread.low);
  size_ = static_cast<std::size_t>(steps_to(spread.high) - first_) + 1;
}

double Axis::edge(std::size_t bin) const {
  constexpr double largest = std::numeric_limits<double>::max();
  return std::clamp((first_ + static_cast<double>(bin)) * width_, -largest, largest);
}

}  // namespace stemdb::tools
