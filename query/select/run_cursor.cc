#include "query/select/run_cursor.h"

#include <algorithm>
#include <numeric>

namespace stemdb::query {

using storage::Position;

RunCursor::RunCursor(const Traversal& traversal, const storage::Subtree& run, Workspace& space)
    : traversal_(&traversal), space_(&space), decoded_(traversal.source.catalog.layout.size()) {
  if (may_hold(run.extent) && traversal.filter.bound(run.extent, space)) waiting_.push_back(run);
}

std::optional<Position> RunCursor::peek(std::size_t batch) {
  while (next_decoded_ == decoded_.size()) {
    if (block_ && next_selected_ < selected_.size()) {
      const std::size_t count = std::min(batch, selected_.size() - next_selected_);
      decode(*block_, std::span{selected_}.subspan(next_selected_, count));
      next_selected_ += count;
    } else if (waiting_.empty()) {
      return std::nullopt;
    } else {
      const storage::Subtree tree = waiting_.back();
      waiting_.pop_back();
      open(tree);
    }
  }
  return decoded_.position(next_decoded_);
}

std::size_t RunCursor::take(storage::Rows& out, std::size_t most, std::optional<Position> limit) {
  const std::size_t first = next_decoded_;
  std::size_t end = first + std::min(most, decoded_.size() - first);
  if (limit && !traversal_->precedes(decoded_.position(end - 1), *limit)) {
    end = first + 1;
    while (end < decoded_.size() && traversal_->precedes(decoded_.position(end), *limit)) ++end;
  }
  if (out.empty() && end - first == decoded_.size()) {
    std::swap(out, decoded_);
  } else {
    out.append(decoded_, storage::RowRange{first, end});
    next_decoded_ = end;
  }
  return end - first;
}

bool RunCursor::may_hold(const storage::Extent& extent) const {
  const Position furthest = traversal_->reverse ? extent.first() : extent.last();
  return traversal_->span.gap(Span::of(extent)) == 0 &&
         (!traversal_->after || traversal_->precedes(*traversal_->after, furthest));
}

void RunCursor::open(const storage::Subtree& tree) {
  if (tree.height == 0) return select(block_.emplace(traversal_->source.records.get(tree.ref)));
  const storage::Branch branch{traversal_->source.records, tree};
  const std::size_t first = waiting_.size();
  ChildBounds bounds;
  storage::for_each_bit(traversal_->filter.bound_children(branch, *space_, bounds),
                        [&](std::size_t i) {
                          const storage::Subtree child = branch.child(i);
                          if (may_hold(child.extent)) waiting_.push_back(child);
                        });
  if (!traversal_->reverse) std::reverse(waiting_.begin() + first, waiting_.end());
}

void RunCursor::select(const storage::Block& block) {
  const RowTimes times{block};
  const std::size_t first = times.all_instants() ? times.first_from(traversal_->span.from) : 0;
  const std::size_t end = std::max(first, times.first_from(traversal_->span.to + 1));
  selected_.clear();
  next_selected_ = 0;
  if (traversal_->filter.empty()) {
    selected_.resize(end - first);
    std::iota(selected_.begin(), selected_.end(), first);
  } else {
    const ChunkMask all = Plan::begin_scan(block, *space_);
    storage::for_each_bit(traversal_->filter.scan(block, all, 0, *space_), [&](std::size_t chunk) {
      const std::size_t start = chunk * chunk_rows;
      storage::for_each_bit(space_->kernels.within(&space_->losses[start], 0), [&](std::size_t i) {
        const std::size_t row = start + i;
        if (first <= row && row < end && traversal_->filter.score(block, row, *space_))
          selected_.push_back(row);
      });
    });
  }
  if (!times.all_instants()) {
    std::erase_if(selected_,
                  [&](std::size_t row) { return times.span(row).to < traversal_->span.from; });
  }
  if (const auto& after = traversal_->after) {
    const storage::Integers ids = block.ids();
    std::erase_if(selected_, [&](std::size_t row) {
      return !traversal_->precedes(*after,
                                   {times.start(row), static_cast<std::uint64_t>(ids[row])});
    });
  }
  if (traversal_->reverse) std::reverse(selected_.begin(), selected_.end());
}

void RunCursor::decode(const storage::Block& block, std::span<const std::uint32_t> rows) {
  // Decoding one row costs about as much as this many in a range.
  constexpr std::size_t single_row_cost = 12;
  const storage::Layout& layout = traversal_->source.catalog.layout;
  const storage::RowRange range{std::min(rows.front(), rows.back()),
                                std::max(rows.front(), rows.back()) + 1};
  decoded_.truncate(0);
  next_decoded_ = 0;
  if (range.size() == rows.size() && !traversal_->reverse) {
    block.decode(layout, range, decoded_);
  } else if (range.size() > single_row_cost * rows.size()) {
    for (const std::size_t row : rows) block.decode(layout, {row, row + 1}, decoded_);
  } else {
    storage::Rows all{layout.size()};
    block.decode(layout, range, all);
    std::vector<std::uint32_t> picked(rows.begin(), rows.end());
    for (std::uint32_t& row : picked) row -= range.begin;
    decoded_.append(all, picked);
  }
}

}  // namespace stemdb::query
