#include "query/matchers/wide_scan.h"

#include <algorithm>
#include <cmath>

namespace stemdb::query {
namespace {

// Covers the rounding in a bound's offset and weights, and in the exact similarity.
constexpr double rounding_margin = 1e-9;

/// Weights as whole multiples of `unit`, rounded up, since the bytes are not negative.
struct WholeWeights {
  explicit WholeWeights(std::span<const double> weights)
      : even(storage::divide_up(weights.size(), 64) * 32), odd(even.size()) {
    const double most = std::min<std::size_t>(32'000, 0x7000'0000 / 255 / weights.size());
    for (const double weight : weights) unit = std::max(unit, std::abs(weight));
    unit /= most;
    const double per_unit = 1 / unit;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      // Truncating a positive number rounds it down.
      (i % 2 == 0 ? even : odd)[i / 2] =
          static_cast<std::int16_t>(32'768 - static_cast<int>(32'768 - weights[i] * per_unit));
    }
  }

  double unit = 1e-30;
  std::vector<std::int16_t> even;
  std::vector<std::int16_t> odd;
};

}  // namespace

ChunkMask scan_wide(const storage::BlockColumn& values, const storage::WideSketch& sketch,
                    LinearBound bound, const Pass& pass, Workspace& space) {
  // Rows without a value have no vector, so a row's vector is its rank among those with one.
  std::array<std::uint16_t, storage::max_block_rows> rows;
  std::array<std::uint16_t, storage::max_block_rows> picked;
  std::size_t count = 0;
  storage::for_each_bit(pass.chunks, [&](std::size_t chunk) {
    const std::size_t first = chunk * chunk_rows;
    std::fill_n(&space.shortfalls[first], chunk_rows, 0);
    const std::uint64_t present = pass.present != nullptr ? pass.present[chunk] : ~std::uint64_t{0};
    const std::uint64_t alive = present & pass.rows[chunk];
    const std::size_t rank = values.presence().rank(first);
    storage::for_each_bit(alive, [&](std::size_t i) {
      rows[count] = first + i;
      picked[count++] =
          rank + (pass.present != nullptr ? std::popcount(present << 1 << (63 - i)) : i);
    });
  });

  const WholeWeights weights{bound.weights};
  const WeighedVectors vectors{sketch.cells.data(), bound.weights.size(), picked.data(), count,
                               weights.even.data(), weights.odd.data()};
  std::array<std::int32_t, storage::max_block_rows> sums;
  if (bound.low.empty()) {
    space.kernels.dot(vectors, sums.data());
  } else {
    bound.low.resize(2 * weights.even.size());
    bound.high.resize(2 * weights.even.size());
    space.kernels.distance(vectors, bound.low.data(), bound.high.data(), sums.data());
  }
  const double offset = bound.offset + rounding_margin;
  for (std::size_t i = 0; i < count; ++i) {
    space.shortfalls[rows[i]] = shortfall_of(offset + weights.unit * sums[i]);
  }
  return space.kernels.charge(pass, space.shortfalls.data());
}

}  // namespace stemdb::query
