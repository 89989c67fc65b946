#include "query/select/run_cursor.h"

#include <algorithm>
#include <numeric>

namespace stemdb::query {

using storage::Position;

using storage::range_cost;

RunCursor::RunCursor(const Traversal& traversal, const storage::Subtree& run, Workspace& space)
    : traversal_(&traversal), space_(&space), decoded_(traversal.source.catalog.layout.size()) {
  if (may_hold(run.extent) && traversal.filter.bound(run.extent, space)) waiting_.push_back(run);
}

std::optional<Position> RunCursor::peek() {
  if (next_decoded_ < decoded_.size()) return decoded_.position(next_decoded_);
  while (next_selected_ == selected_.size()) {
    if (waiting_.empty()) return std::nullopt;
    const storage::Subtree tree = waiting_.back();
    waiting_.pop_back();
    open(tree);
  }
  return found_.position(selected_[next_selected_]);
}

std::size_t RunCursor::take(storage::Rows& out, std::size_t most, std::optional<Position> limit) {
  if (block_ && next_decoded_ == decoded_.size()) {
    const auto picked = std::span{selected_}.subspan(
        next_selected_, std::min(most, selected_.size() - next_selected_));
    next_selected_ += picked.size();
    decoded_.truncate(0);
    next_decoded_ = 0;
    const bool all_precede = !limit || traversal_->precedes(found_.position(picked.back()), *limit);
    decode(*block_, picked, all_precede ? out : decoded_);
    if (all_precede) return picked.size();
  }
  const std::size_t first = next_decoded_;
  std::size_t end = first + std::min(most, decoded_.size() - first);
  if (limit && !traversal_->precedes(decoded_.position(end - 1), *limit)) {
    end = first + 1;
    while (end < decoded_.size() && traversal_->precedes(decoded_.position(end), *limit)) ++end;
  }
  out.append(decoded_, storage::RowRange{first, end});
  next_decoded_ = end;
  return end - first;
}

bool RunCursor::may_hold(const storage::Extent& extent) const {
  const Position furthest = traversal_->reverse ? extent.first() : extent.last();
  return traversal_->span.gap(Span::of(extent)) == 0 &&
         (!traversal_->after || traversal_->precedes(*traversal_->after, furthest));
}

void RunCursor::open(const storage::Subtree& tree) {
  if (tree.height == 0)
    return select(block_.emplace(traversal_->source.records.get(tree.ref)), tree.extent);
  const storage::Branch branch{traversal_->source.records, tree};
  const std::size_t first = waiting_.size();
  ChildBounds bounds;
  storage::for_each_bit(traversal_->filter.bound_children(
                            branch, storage::first_bits(branch.size()), {}, 0, *space_, bounds),
                        [&](std::size_t i) {
                          const storage::Subtree child = branch.child(i);
                          if (may_hold(child.extent)) waiting_.push_back(child);
                        });
  if (!traversal_->reverse) std::reverse(waiting_.begin() + first, waiting_.end());
}

// Leaves in the workspace the rows that pass the filter, less many that miss the interval.
void RunCursor::mark_candidates(const storage::Block& block) {
  storage::RowMask& rows = space_->rows;
  const storage::Integers times = block.times();
  const std::int64_t from = block.durations().presence().none() ? traversal_->span.from : INT64_MIN;
  if (block.in_tracks()) {
    rows.set_first(block.size());
    times.narrow(from, traversal_->span.to, rows);
  } else {
    rows.chunks = 0;
    rows.add({times.lower_bound(block.size(), from),
              times.lower_bound(block.size(), traversal_->span.to + 1)});
  }
  if (!traversal_->filter.empty()) traversal_->filter.keep_passing(block, *space_);
}

void RunCursor::select(const storage::Block& block, const storage::Extent& extent) {
  mark_candidates(block);
  const storage::RowMask& candidates = space_->rows;
  const Span span = traversal_->span;
  const bool takes_all =
      traversal_->filter.empty() && span.from <= extent.min_time && extent.max_time <= span.to;
  found_.truncate(0);
  rows_.clear();
  found_ranges_.clear();
  selected_.clear();
  next_selected_ = 0;
  candidates.for_each_range(range_cost, [&](storage::RowRange range) {
    const std::size_t first = found_.size();
    std::size_t count = selected_.size();
    block.decode_times(range, found_);
    found_ranges_.push_back(range);
    rows_.resize(found_.size());
    std::iota(rows_.begin() + first, rows_.end(), range.begin);
    selected_.resize(count + range.size());
    if (takes_all) return std::iota(selected_.begin() + count, selected_.end(), first);
    for (std::size_t i = first, row = range.begin; row < range.end; ++i, ++row) {
      selected_[count] = i;
      count +=
          candidates.has(row) && found_.times[i] <= span.to && found_.last_moment(i) >= span.from;
    }
    selected_.resize(count);
  });
  if (const auto& after = traversal_->after) {
    std::erase_if(selected_,
                  [&](std::size_t i) { return !traversal_->precedes(*after, found_.position(i)); });
  }
  if (block.in_tracks()) found_.order_by_position(selected_);
  if (traversal_->reverse) std::reverse(selected_.begin(), selected_.end());
}

void RunCursor::decode(const storage::Block& block, std::span<const std::uint32_t> picked,
                       storage::Rows& out) {
  out.append_times(found_, picked);

  // The rows are decoded in the block's order, with the few between them, and then put in theirs.
  std::vector<storage::RowRange> ranges;
  storage::Order places;
  if (2 * picked.size() >= found_.size()) {
    ranges = found_ranges_;
  } else {
    storage::RowMask rows;
    for (const std::uint32_t i : picked) rows.add({rows_[i], rows_[i] + 1});
    std::array<std::uint16_t, storage::max_block_rows> place_of;
    std::size_t count = 0;
    rows.for_each_range(range_cost, [&](storage::RowRange range) {
      ranges.push_back(range);
      std::iota(place_of.begin() + range.begin, place_of.begin() + range.end, count);
      count += range.size();
    });
    for (const std::uint32_t i : picked) places.push_back(place_of[rows_[i]]);
    picked = places;
  }
  const bool in_order =
      ranges.size() == 1 && ranges[0].size() == picked.size() && std::ranges::is_sorted(picked);
  const storage::Layout& layout = traversal_->source.catalog.layout;
  for (std::size_t number = 0; number < layout.size(); ++number) {
    storage::Column& cells = out.columns[number];
    if (!traversal_->wanted[number]) {
      cells.push_missing(picked.size());
      continue;
    }
    const storage::BlockColumn column = block.column(number);
    scattered_.truncate(0);
    for (const storage::RowRange range : ranges)
      storage::decode_column(column, layout[number], range, in_order ? cells : scattered_);
    if (!in_order) cells.append(scattered_, picked);
  }
}

}  // namespace stemdb::query
