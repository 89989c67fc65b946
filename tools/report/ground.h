// Counts points in square cells, which grow until few enough are occupied. Empty ground costs
// nothing, so a stray point far away takes no detail from the rest.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

namespace stemdb::tools {

class Ground {
 public:
  using Corner = std::array<double, 2>;  ///< A cell's lowest.

  void add(double x, double y);

  /// A power of two.
  [[nodiscard]] double side() const { return side_; }
  /// The occupied cells, in order, with their counts.
  [[nodiscard]] std::vector<std::pair<Corner, std::uint64_t>> cells() const;

 private:
  struct Hash {
    std::size_t operator()(const Corner& corner) const;
  };

  [[nodiscard]] Corner corner_of(double x, double y) const;

  double side_ = 0x1p-40;
  std::unordered_map<Corner, std::uint64_t, Hash> counts_;
};

}  // namespace stemdb::tools
