// Scans the sketch of a column of long vectors, by a weighted sum over each vector's bytes.
#pragma once

#include <vector>

#include "query/matchers/matcher.h"
#include "storage/columns/wide.h"

namespace stemdb::query {

/// Bounds a similarity from above by `offset` plus the weighted sum of each vector's bytes, or, if
/// there are ranges, of the bytes' distances from them.
struct LinearBound {
  double offset = 0;
  std::vector<double> weights{};  ///< Finite, one per part.
  std::vector<std::uint8_t> low{};
  std::vector<std::uint8_t> high{};
};

/// Looks only at the rows that are still in the running.
ChunkMask scan_wide(const storage::BlockColumn& values, const storage::WideSketch& sketch,
                    LinearBound bound, const Pass& pass, Workspace& space);

}  // namespace stemdb::query
