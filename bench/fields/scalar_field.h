// The yardstick: fusion ART with beta 1 that tests every node once for every input, in memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "stemdb/batch.h"
#include "stemdb/schema.h"

namespace stemdb::bench {

/// One channel of the input, row after row.
struct ScalarChannel {
  enum class Kind { box, symbol, set };

  Kind kind = Kind::box;
  std::size_t width = 1;         ///< Values per row.
  std::vector<double> values{};  ///< Complement coded; a label's code; or one 0 or 1 per label.
  double unit = 1;               ///< What stands for 1 among the values.
};

/// The node of each row. The weights are contiguous, and a node is dropped at the first channel
/// that fails its vigilance. The field has one vigilance, weight and alpha.
std::vector<NodeId> learn_by_scalar_search(const Field& field,
                                           std::span<const ScalarChannel> channels);

/// The values lie from 0 to their scales. Whole values stay whole, so that rounding settles no tie.
ScalarChannel box_channel(std::span<const double> values, const std::vector<int>& scales);
ScalarChannel symbol_channel(std::span<const std::uint32_t> codes);
ScalarChannel set_channel(const BatchColumn& column);

}  // namespace stemdb::bench
