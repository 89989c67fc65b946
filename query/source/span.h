// An interval in stored microseconds, and how far rows lie from it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "query/source/refusal.h"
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

/// In microseconds, and no longer than all time. Throws invalid_argument if it is negative.
inline std::int64_t checked_gap(Duration gap, std::string_view what) {
  if (gap.count() < 0) refuse("{} cannot be negative", what);
  return std::min(gap, latest_time - earliest_time).count();
}

/// When a block's rows start and end.
class RowTimes {
 public:
  explicit RowTimes(const storage::Block& block)
      : in_tracks_(block.in_tracks()), times_(block.times()), ends_(block.durations().presence()) {
    if (!ends_.none()) durations_ = block.durations().integers(0);
  }

  [[nodiscard]] bool all_instants() const { return ends_.none(); }
  [[nodiscard]] const storage::Integers& starts() const { return times_; }
  [[nodiscard]] Span span(std::size_t row) const {
    const std::int64_t start = times_[row];
    return {start, start + (ends_.has(row) ? durations_[row] : 0)};
  }

 private:
  friend class ChunkTimes;

  bool in_tracks_;
  storage::Integers times_;
  storage::Presence ends_;
  storage::Integers durations_;
};

/// What covers some rows.
struct TimeRanges {
  Span starts;
  Span spans;
};

/// RowTimes for some rows of one chunk, decoded together. They count from the chunk's start.
class ChunkTimes {
 public:
  /// There must be a row.
  ChunkTimes(const RowTimes& times, std::size_t chunk, std::uint64_t rows)
      : instants_(times.all_instants()) {
    const std::size_t first = std::countr_zero(rows);
    const std::size_t end = storage::bits_in(rows);
    times.times_.decode(chunk * 64 + first, end - first, &starts_[first]);
    std::int64_t least = starts_[first];
    std::int64_t greatest = starts_[end - 1];
    for (std::size_t i = first; i < end && times.in_tracks_; ++i) {
      least = std::min(least, starts_[i]);
      greatest = std::max(greatest, starts_[i]);
    }
    range_ = {least, greatest};
    last_end_ = range_.to;
    if (instants_) return;
    times.durations_.decode(chunk * 64 + first, end - first, &ends_[first]);
    for (std::size_t i = first; i < end; ++i) {
      ends_[i] = starts_[i] + (times.ends_.has(chunk * 64 + i) ? ends_[i] : 0);
      last_end_ = std::max(last_end_, ends_[i]);
    }
  }

  [[nodiscard]] Span span(std::size_t row) const {
    return {starts_[row], instants_ ? starts_[row] : ends_[row]};
  }
  [[nodiscard]] TimeRanges ranges() const { return {range_, {range_.from, last_end_}}; }

 private:
  bool instants_;
  Span range_;
  std::int64_t last_end_;
  std::array<std::int64_t, 64> starts_;
  std::array<std::int64_t, 64> ends_;
};

}  // namespace stemdb::query
