#include "tools/report/ground.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace stemdb::tools {

std::size_t Ground::Hash::operator()(const Corner& corner) const {
  return 31 * std::hash<double>{}(corner[0]) + std::hash<double>{}(corner[1]);
}

Ground::Corner Ground::corner_of(double x, double y) const {
  const auto below = [this](double value) {
    const double edge = std::floor(value / side_) * side_;
    return std::isfinite(edge) ? edge : value;
  };
  return {below(x), below(y)};
}

void Ground::add(double x, double y) {
  constexpr std::size_t most_cells = 12'000;
  ++counts_[corner_of(x, y)];
  while (counts_.size() > most_cells) {
    side_ *= 2;
    for (const auto& [corner, count] : std::exchange(counts_, {}))
      counts_[corner_of(corner[0], corner[1])] += count;
  }
}

std::vector<std::pair<Ground::Corner, std::uint64_t>> Ground::cells() const {
  std::vector<std::pair<Corner, std::uint64_t>> all(counts_.begin(), counts_.end());
  std::ranges::sort(all);
  return all;
}

}  // namespace stemdb::tools
