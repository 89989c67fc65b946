// The built-in channels `_id` and `_duration`, which are ranges of whole numbers.
#include <algorithm>
#include <cmath>

#include "query/matchers/matchers.h"

namespace stemdb::query {
namespace {

/// Above every id, and every duration in microseconds.
constexpr double beyond_all = 0x1p62;

Range range_of(const Term& term) {
  if (std::holds_alternative<PresenceTerm>(term.pattern)) return {0, HUGE_VAL};
  const auto& parts = pattern_of<BoxTerm>(term, "a range").parts;
  const Range range = parts.size() == 1 ? parts[0].value_or(Range{1, 0}) : Range{1, 0};
  if (!(range.low <= range.high)) refuse_term(term.channel, "must be one range, from low to high");
  return range;
}

std::int64_t whole(double number) { return std::llround(std::clamp(number, -1.0, beyond_all)); }

class IdMatcher final : public Matcher {
 public:
  explicit IdMatcher(Range range)
      : first_(whole(std::ceil(range.low))), last_(whole(std::floor(range.high))) {}

  std::optional<double> similarity(const storage::Block& block, std::size_t row,
                                   Workspace& /*space*/) const override {
    return of_ids(block.ids()[row], block.ids()[row]);
  }
  std::optional<double> similarity(const storage::Rows& rows, std::size_t row,
                                   Workspace& /*space*/) const override {
    return of_ids(rows.ids[row], rows.ids[row]);
  }
  double bound(const storage::Extent& extent, Workspace& /*space*/) const override {
    return of_ids(extent.min_id, extent.max_id);
  }
  ChunkMask scan(const storage::Block& block, Pass pass, Workspace& space) const override {
    return charge_by_id(block, pass, space,
                        [&](std::int64_t id) { return first_ <= id && id <= last_; });
  }
  [[nodiscard]] bool scans_exactly() const override { return true; }
  [[nodiscard]] std::size_t steps() const override { return 1; }
  [[nodiscard]] std::size_t cost() const override { return 3; }

 private:
  [[nodiscard]] double of_ids(std::int64_t least, std::int64_t greatest) const {
    return first_ <= greatest && least <= last_ ? 1 : 0;
  }

  std::int64_t first_;
  std::int64_t last_;
};

class DurationMatcher final : public Matcher {
 public:
  explicit DurationMatcher(Range seconds)
      : least_(whole(seconds.low * 1e6)), most_(whole(seconds.high * 1e6)) {}

  std::optional<double> similarity(const storage::Block& block, std::size_t row,
                                   Workspace& /*space*/) const override {
    const storage::BlockColumn durations = block.durations();
    if (!durations.presence().has(row)) return std::nullopt;
    return of_length(durations.integers(0)[row]);
  }
  std::optional<double> similarity(const storage::Rows& rows, std::size_t row,
                                   Workspace& /*space*/) const override {
    if (rows.ends[row] == storage::no_end) return std::nullopt;
    return of_length(rows.ends[row] - rows.times[row]);
  }
  double bound(const storage::Extent& extent, Workspace& /*space*/) const override {
    const std::int64_t longest = extent.max_end - extent.min_time;
    return longest < least_ ? of_length(longest) : 1;
  }
  ChunkMask scan(const storage::Block& block, Pass pass, Workspace& space) const override {
    const storage::BlockColumn durations = block.durations();
    space.shortfalls.fill(full_shortfall);
    if (!durations.presence().none()) {
      durations.integers(0).for_each({0, block.size()}, [&](std::size_t row, std::int64_t length) {
        if (durations.presence().has(row)) space.shortfalls[row] = shortfall_of(of_length(length));
      });
    }
    return space.kernels.charge(pass, space.shortfalls.data());
  }
  [[nodiscard]] std::size_t cost() const override { return 3; }

 private:
  // The shorter over the longer, of the length and the nearest in the range.
  [[nodiscard]] double of_length(std::int64_t length) const {
    const std::int64_t nearest = std::clamp(length, least_, most_);
    if (nearest == length) return 1;
    const auto [shorter, longer] = std::minmax(length, nearest);
    return shorter <= 0
               ? 0
               : std::min(static_cast<double>(shorter) / static_cast<double>(longer), 1 - 0x1p-53);
  }

  std::int64_t least_;
  std::int64_t most_;
};

}  // namespace

MatcherPtr match_id(const Term& term) { return std::make_unique<IdMatcher>(range_of(term)); }

MatcherPtr match_duration(const Term& term) {
  return std::make_unique<DurationMatcher>(range_of(term));
}

}  // namespace stemdb::query
