// An interval in stored microseconds, and how far rows lie from it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "stemdb/time.h"
#include "storage/columns/block.h"

namespace stemdb::query {

struct Span {
  std::int64_t from = 0;
  std::int64_t to = 0;

  /// Reaches no further than a microsecond past the times that events can have.
  static Span of(const Interval& interval) {
    const auto micros = [](Time time) {
      return std::clamp(time, earliest_time - Duration{1}, latest_time + Duration{1})
          .time_since_epoch()
          .count();
    };
    return {micros(interval.from), micros(interval.to)};
  }
  static Span of(const storage::Extent& extent) { return {extent.min_time, extent.max_end}; }

  /// 0 if they overlap.
  [[nodiscard]] std::int64_t gap(Span other) const {
    return std::max({from - other.to, other.from - to, std::int64_t{0}});
  }
};

/// When a block's rows start and end.
class RowTimes {
 public:
  explicit RowTimes(const storage::Block& block)
      : size_(block.size()), times_(block.times()), ends_(block.durations().presence()) {
    if (!ends_.none()) durations_ = block.durations().integers(0);
  }

  [[nodiscard]] bool all_instants() const { return ends_.none(); }
  [[nodiscard]] std::int64_t start(std::size_t row) const { return times_[row]; }
  [[nodiscard]] Span span(std::size_t row) const {
    return {start(row), start(row) + (ends_.has(row) ? durations_[row] : 0)};
  }

  /// The first row that starts at `time` or later, or the number of rows.
  [[nodiscard]] std::size_t first_from(std::int64_t time) const {
    std::size_t low = 0;
    for (std::size_t high = size_; low < high;) {
      const std::size_t middle = (low + high) / 2;
      if (start(middle) < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

 private:
  std::size_t size_;
  storage::Integers times_;
  storage::Presence ends_;
  storage::Integers durations_;
};

}  // namespace stemdb::query
