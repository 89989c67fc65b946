// The built-in channels `time` and `time_of_day`. A chunk's rows lie close in time, so one bound
// usually serves all of them.
#include "query/matchers/matchers.h"
#include "query/source/span.h"

namespace stemdb::query {
namespace {

class ExtentMatcher : public Matcher {
 public:
  void bound_children(const storage::Keys& keys, storage::ChildMask children, Workspace& space,
                      ChildBounds& bounds) const final {
    storage::for_each_bit(
        children, [&](std::size_t child) { bounds[child] = bound(keys.extent(child), space); });
  }

  ChunkMask scan(const storage::Block& block, Pass pass, Workspace& space) const final {
    const RowTimes times{block};
    const bool bounded =
        times.all_instants() && std::popcount(pass.chunks) > 2 &&
        times.starts().bound_chunks(block.size(), pass.chunks, space.buffer(0),
                                    [&](std::size_t chunk, std::int64_t first, std::int64_t last) {
                                      space.chunk_times[chunk] = {{first, last}, {first, last}};
                                    });
    storage::for_each_bit(pass.chunks, [&](std::size_t chunk) {
      std::optional<ChunkTimes> own;
      if (!bounded) space.chunk_times[chunk] = own.emplace(times, chunk, pass.rows[chunk]).ranges();
      const auto shared = bound_rows(space.chunk_times[chunk], space);
      std::uint16_t* shortfalls = &space.shortfalls[chunk * chunk_rows];
      std::fill_n(shortfalls, chunk_rows, shortfall_of(shared.value_or(0)));
      if (shared) return;
      if (!own) own.emplace(times, chunk, pass.rows[chunk]);
      storage::for_each_bit(pass.rows[chunk], [&](std::size_t i) {
        shortfalls[i] = shortfall_of(of_span(own->span(i), space));
      });
    });
    space.timed = pass.chunks;
    return space.kernels.charge(pass, space.shortfalls.data());
  }

  std::optional<double> similarity(const storage::Block& block, std::size_t row,
                                   Workspace& space) const final {
    return of_span(RowTimes{block}.span(row), space);
  }

  std::optional<double> similarity(const storage::Rows& rows, std::size_t row,
                                   Workspace& space) const final {
    return of_span({rows.times[row], rows.last_moment(row)}, space);
  }

  [[nodiscard]] std::size_t cost() const final { return 2; }

 protected:
  virtual double of_span(Span event, Workspace& space) const = 0;
  /// Empty if one bound would be too loose for these rows.
  virtual std::optional<double> bound_rows(const TimeRanges& times, Workspace& space) const = 0;
};

class TimeMatcher final : public ExtentMatcher {
 public:
  TimeMatcher(Span cued, double scale) : cued_(cued), scale_(scale) {}

  double bound(const storage::Extent& extent, Workspace& space) const override {
    return of_span(Span::of(extent), space);
  }

 private:
  double of_span(Span event, Workspace& /*space*/) const override {
    return 1 / (1 + static_cast<double>(cued_.gap(event)) / scale_);
  }

  std::optional<double> bound_rows(const TimeRanges& times, Workspace& space) const override {
    // One long event would hide how far off the others are.
    if (times.spans.to != times.starts.to) return std::nullopt;
    return of_span(times.starts, space);
  }

  Span cued_;
  double scale_;
};

class ClockMatcher final : public ExtentMatcher {
 public:
  explicit ClockMatcher(const ClockTerm& term)
      : from_(term.from.count()), length_(forward(term.from.count(), term.to.count())) {}

  double bound(const storage::Extent& extent, Workspace& space) const override {
    return bound_starts(extent.min_time, extent.max_time, space).value_or(1);
  }

 private:
  static std::int64_t forward(std::int64_t from, std::int64_t to) {
    return to >= from ? to - from : to - from + micros_per_day;
  }

  /// Of the nearest clock time from `start` to `length` after it.
  [[nodiscard]] double of_arc(std::int64_t start, std::int64_t length) const {
    const std::int64_t after = forward(from_, start) - length_;
    const std::int64_t before = forward(start, from_) - length;
    const std::int64_t distance = std::max(std::min(after, before), std::int64_t{0});
    return 1 - static_cast<double>(distance) / (micros_per_day / 2.0);
  }

  double of_span(Span event, Workspace& space) const override {
    return of_arc(space.clock.time_of_day(event.from), 0);
  }

  std::optional<double> bound_starts(std::int64_t first, std::int64_t last,
                                     Workspace& space) const {
    if (last - first >= micros_per_day || !space.clock.is_steady(first, last)) return std::nullopt;
    return of_arc(space.clock.time_of_day(first), last - first);
  }

  std::optional<double> bound_rows(const TimeRanges& times, Workspace& space) const override {
    constexpr std::int64_t tight = Duration{std::chrono::minutes{10}}.count();
    const auto [first, last] = times.starts;
    return last - first <= tight ? bound_starts(first, last, space) : std::nullopt;
  }

  std::int64_t from_;
  std::int64_t length_;
};

}  // namespace

MatcherPtr match_time(const Interval& interval, double scale) {
  if (interval.to < interval.from) refuse_term("time", "ends before it starts");
  return std::make_unique<TimeMatcher>(Span::of(interval), scale);
}

MatcherPtr match_clock(const ClockTerm& term) {
  for (const Duration end : {term.from, term.to}) {
    if (end.count() < 0 || end.count() >= micros_per_day) {
      refuse_term("time_of_day", "must be from 00:00 to before 24:00");
    }
  }
  return std::make_unique<ClockMatcher>(term);
}

}  // namespace stemdb::query
