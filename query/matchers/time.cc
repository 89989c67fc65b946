// The built-in channels `time`, `time_of_day` and `_weekday`. A chunk's rows lie close in time, so
// one bound usually serves all of them.
#include <bitset>

#include "query/matchers/matchers.h"
#include "query/source/span.h"

namespace stemdb::query {
namespace {

class ExtentMatcher : public Matcher {
 public:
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

  void keep_reaching(const storage::Block& block, double least, Workspace& space) const final {
    const RowTimes times{block};
    space.rows.keep([&](std::size_t chunk) {
      const ChunkTimes own{times, chunk, space.rows.words[chunk]};
      std::uint64_t kept = 0;
      storage::for_each_bit(space.rows.words[chunk], [&](std::size_t i) {
        kept |= std::uint64_t{of_span(own.span(i), space) >= least} << i;
      });
      return kept;
    });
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
    return extent.max_end - extent.min_time < micros_per_day ? of_span(Span::of(extent), space) : 1;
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
    double best = 0;
    space.clock.for_each_stretch(event.from, event.to, [&](std::int64_t face, std::int64_t length) {
      best = std::max(best, of_arc(clock_time_of(face), length));
      return best < 1;
    });
    return best;
  }

  std::optional<double> bound_rows(const TimeRanges& times, Workspace& space) const override {
    constexpr std::int64_t tight = Duration{std::chrono::minutes{10}}.count();
    if (times.spans.to - times.spans.from > tight) return std::nullopt;
    return of_span(times.spans, space);
  }

  std::int64_t from_;
  std::int64_t length_;
};

class WeekdayMatcher final : public ExtentMatcher {
 public:
  /// From Monday.
  WeekdayMatcher(std::bitset<7> wanted, std::bitset<7> unwanted)
      : wanted_(wanted & ~unwanted), unwanted_(unwanted) {}

  double bound(const storage::Extent& extent, Workspace& space) const override {
    const bool is_short = extent.max_end - extent.min_time < 7 * micros_per_day;
    return !is_short || (days_of(Span::of(extent), space) & wanted_).any() ? 1 : 0;
  }
  [[nodiscard]] std::size_t steps() const override { return 1; }

 private:
  static std::bitset<7> days_of(Span span, Workspace& space) {
    std::bitset<7> days;
    space.clock.for_each_stretch(span.from, span.to, [&](std::int64_t face, std::int64_t length) {
      for (const std::int64_t end : {face, face + length})
        days.set(std::chrono::weekday{std::chrono::floor<std::chrono::days>(storage::time_at(end))}
                     .iso_encoding() -
                 1);
      return !days.all();
    });
    return days;
  }

  // An event that ends at midnight is not on the day that then begins.
  double of_span(Span event, Workspace& space) const override {
    const std::bitset<7> days = days_of({event.from, std::max(event.from, event.to - 1)}, space);
    return (days & wanted_).any() && (days & unwanted_).none() ? 1 : 0;
  }

  std::optional<double> bound_rows(const TimeRanges& times, Workspace& space) const override {
    if (times.spans.to - times.spans.from > micros_per_day) return std::nullopt;
    return (days_of(times.spans, space) & wanted_).any() ? 1 : 0;
  }

  std::bitset<7> wanted_;
  std::bitset<7> unwanted_;
};

std::bitset<7> weekdays_in(const Labels& labels) {
  std::bitset<7> days;
  for (const std::string& label : labels) {
    const auto* found = std::ranges::find(weekday_names, label);
    if (found == weekday_names.end()) refuse_text(label, "is not a weekday from mon to sun");
    days.set(found - weekday_names.begin());
  }
  return days;
}

}  // namespace

MatcherPtr match_weekday(const Term& term) {
  constexpr std::bitset<7> all{0x7F};
  if (std::holds_alternative<PresenceTerm>(term.pattern))
    return std::make_unique<WeekdayMatcher>(all, 0);
  const auto& [wanted, unwanted] = pattern_of<LabelTerm>(term, "days of the week");
  if (wanted.empty() && unwanted.empty()) refuse_term(term.channel, "names no day");
  return std::make_unique<WeekdayMatcher>(wanted.empty() ? all : weekdays_in(wanted),
                                          weekdays_in(unwanted));
}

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
