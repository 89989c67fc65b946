// The order of hits.
#pragma once

#include <cstdint>
#include <tuple>

#include "storage/table/table_reader.h"

namespace stemdb::query {

/// A row's standing, or the best that any row of a subtree could have.
struct Rank {
  double score = 0;
  std::int64_t gap = 0;  ///< From the cued time, if there is one.
  std::int64_t time = 0;
  std::uint64_t id = 0;

  [[nodiscard]] bool wins_tie(const Rank& other) const {
    return std::tie(other.gap, time, id) > std::tie(gap, other.time, other.id);
  }
  [[nodiscard]] bool beats(const Rank& other) const {
    return score != other.score ? score > other.score : wins_tie(other);
  }
};

struct Found {
  Rank rank{};
  storage::RowAddress address{};
};

}  // namespace stemdb::query
