// How a table refers to its rows: runs, each a tree of blocks in order of time and id.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <limits>
#include <vector>

#include "stemdb/time.h"
#include "storage/records/record.h"

namespace stemdb::storage {

inline std::int64_t micros(Time time) { return time.time_since_epoch().count(); }
inline Time time_at(std::int64_t count) { return Time{Duration{count}}; }

/// A row's place in time order.
struct Position {
  std::int64_t time = 0;
  std::uint64_t id = 0;

  auto operator<=>(const Position&) const = default;
};

/// The default covers no rows.
struct Extent {
  std::int64_t min_time = std::numeric_limits<std::int64_t>::max();
  std::int64_t max_time = std::numeric_limits<std::int64_t>::min();
  std::int64_t max_end = std::numeric_limits<std::int64_t>::min();  ///< At least max_time.
  std::uint64_t min_id = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t max_id = 0;
  std::uint64_t rows = 0;
  std::uint64_t weight = 0;  ///< Decoded bytes, which measure the cost of rewriting.

  /// No row comes before first() or after last().
  [[nodiscard]] Position first() const { return {min_time, min_id}; }
  [[nodiscard]] Position last() const { return {max_time, max_id}; }

  void include(const Extent& other) {
    min_time = std::min(min_time, other.min_time);
    max_time = std::max(max_time, other.max_time);
    max_end = std::max(max_end, other.max_end);
    min_id = std::min(min_id, other.min_id);
    max_id = std::max(max_id, other.max_id);
    rows += other.rows;
    weight += other.weight;
  }

  bool operator==(const Extent&) const = default;
};

struct Subtree {
  Ref ref{};
  std::uint32_t height = 0;  ///< 0 for a block, otherwise a branch.
  Extent extent{};
};

/// Runs may overlap in time. The first holds most rows; the small ones after it are the tail.
struct Table {
  std::uint64_t next_id = 1;
  std::vector<Subtree> runs{};

  [[nodiscard]] Extent extent() const {
    Extent all;
    for (const Subtree& run : runs) all.include(run.extent);
    return all;
  }
};

}  // namespace stemdb::storage
