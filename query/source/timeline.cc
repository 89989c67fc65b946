#include "query/source/timeline.h"

namespace stemdb::query {

Timeline::Timeline(const Source& source, const Population& population, bool in_time_order)
    : source_(source), population_(population), parts_(population.parts.size()) {
  std::vector<std::uint64_t> rows_before{0};
  for (const Population::Part& part : population.parts)
    rows_before.push_back(rows_before.back() + part.size());
  for (const storage::RowRange run : population.runs) {
    const std::uint64_t skipped = in_time_order ? rows_before[run.begin] : 0;
    for (std::size_t i = run.begin; i < run.end; ++i) {
      parts_[i].bounds = {rows_before[i] - skipped, rows_before[i + 1] - 1 - skipped};
      parts_[i].is_settled = !in_time_order;
    }
    for (const storage::RowRange other : population.runs) {
      if (in_time_order && other.begin != run.begin) relate(run, other, rows_before);
    }
  }
  if (in_time_order) sorted_.resize(parts_.size());
}

// Adds the other run's rows to the bounds of each part.
void Timeline::relate(storage::RowRange run, storage::RowRange other,
                      std::span<const std::uint64_t> rows_before) {
  const auto extent = [&](std::size_t part) { return population_.parts[part].tree().extent; };
  std::vector<std::size_t> first_later(run.size());
  for (std::size_t i = run.end, later = other.end; i-- > run.begin;) {
    while (later > other.begin && extent(i).last() < extent(later - 1).first()) --later;
    first_later[i - run.begin] = later;
  }
  for (std::size_t i = run.begin, mingled = other.begin; i < run.end; ++i) {
    const std::size_t later = first_later[i - run.begin];
    while (mingled < later && extent(mingled).last() < extent(i).first()) ++mingled;
    parts_[i].bounds.first += rows_before[mingled] - rows_before[other.begin];
    parts_[i].bounds.last += rows_before[later] - rows_before[other.begin];
    if (mingled < later) parts_[i].mingled.push_back({mingled, later});
  }
}

const Timeline::Sorted& Timeline::sorted(std::size_t part) {
  Sorted& known = sorted_[part];
  if (!known.positions.empty()) return known;
  const storage::Block block = block_of(source_, population_.parts[part].tree());
  const storage::RowMask passing = population_.parts[part].rows();
  storage::Rows rows;
  passing.for_each_range(0, [&](storage::RowRange range) { block.decode_times(range, rows); });
  known.ranks = storage::order_as_given(rows.size());
  rows.order_by_position(known.ranks);
  known.positions.reserve(rows.size());
  for (const std::uint32_t rank : known.ranks) known.positions.push_back(rows.position(rank));
  return known;
}

// steps[i] gains the other part's rows that lie between own[i - 1] and own[i].
void Timeline::count_earlier(std::size_t other, std::span<const storage::Position> own,
                             std::vector<std::uint64_t>& steps) {
  const Population::Part& part = population_.parts[other];
  auto next = std::ranges::lower_bound(own, part.tree().extent.first());
  if (next == own.end()) return;
  if (part.tree().extent.last() < *next) {
    steps[next - own.begin()] += part.size();
    return;
  }
  const std::vector<storage::Position>& theirs = sorted(other).positions;
  auto position = std::ranges::lower_bound(theirs, *next);
  steps[next - own.begin()] += position - theirs.begin();
  for (; position != theirs.end() && *position < own.back(); ++position) {
    while (*next < *position) ++next;
    ++steps[next - own.begin()];
  }
}

void Timeline::settle(std::size_t part) {
  Part& own = parts_[part];
  if (std::exchange(own.is_settled, true)) return;
  if (own.mingled.empty() && !block_of(source_, population_.parts[part].tree()).in_tracks()) return;
  const Sorted& rows = sorted(part);
  std::vector<std::uint64_t> steps(rows.ranks.size());
  for (const storage::RowRange others : own.mingled) {
    for (std::size_t i = others.begin; i < others.end; ++i) count_earlier(i, rows.positions, steps);
  }
  own.offsets.resize(steps.size());
  for (std::size_t i = 0, earlier = 0; i < steps.size(); ++i) {
    earlier += steps[i];
    own.offsets[rows.ranks[i]] = i + earlier;
  }
  storage::expect(own.bounds.first + own.offsets[rows.ranks.back()] <= own.bounds.last,
                  "rows are out of order");
  if (own.mingled.empty()) sorted_[part] = {};
}

}  // namespace stemdb::query
