// Finds the best rows of one block.
#include <algorithm>

#include "query/recall/search.h"

namespace stemdb::query {
namespace {

constexpr std::size_t few_chunks = 4;
constexpr std::size_t few_rows = 2;

/// What a row must beat, and the losses that this allows.
class Threshold {
 public:
  Threshold(const Plan& plan, BestRows::Handle& best, const Rank& block)
      : plan_(plan), best_(best), block_(block) {
    refresh();
  }

  void refresh() {
    rank_ = best_.threshold();
    to_exceed_ = plan_.limit_to_exceed(rank_ ? rank_->score : 0);
    limit_ = rank_ && block_.wins_tie(*rank_) ? plan_.limit_to_reach(rank_->score) : to_exceed_;
  }

  [[nodiscard]] bool is_set() const { return rank_.has_value(); }

  /// For any row of the block.
  [[nodiscard]] std::uint16_t limit() const { return limit_; }

  /// If the block's rows can only tie: without a cued time, none before this can win.
  [[nodiscard]] std::optional<std::int64_t> earliest_to_tie() const {
    return rank_ && block_.score <= rank_->score ? std::optional{rank_->time} : std::nullopt;
  }

  /// `upper_bound` is the best rank that the rows could have.
  [[nodiscard]] bool admits(const Rank& upper_bound, std::uint16_t loss) const {
    if (!rank_) return loss <= limit_;
    return upper_bound.beats(*rank_) &&
           loss <= (upper_bound.wins_tie(*rank_) ? limit_ : to_exceed_);
  }

 private:
  const Plan& plan_;
  BestRows::Handle& best_;
  Rank block_;
  std::optional<Rank> rank_;
  std::uint16_t limit_ = 0;
  std::uint16_t to_exceed_ = 0;
};

/// Up to 64 chunks or rows, the most promising first, which raises the threshold soonest.
class Shortlist {
 public:
  struct Entry {
    std::uint16_t loss;
    std::uint16_t index;
    std::int64_t gap;
    std::int64_t time;
  };

  [[nodiscard]] std::size_t size() const { return size_; }
  void add(const Entry& entry) { entries_[size_++] = entry; }

  std::span<const Entry> sorted() {
    std::sort(entries_.begin(), entries_.begin() + size_, [](const Entry& a, const Entry& b) {
      return std::tie(a.loss, a.gap, b.time, b.index) < std::tie(b.loss, b.gap, a.time, a.index);
    });
    return {entries_.data(), size_};
  }

 private:
  std::array<Entry, 64> entries_;
  std::size_t size_ = 0;
};

class Candidates {
 public:
  Candidates(const Plan& plan, const storage::Block& block, const storage::Subtree& tree,
             double bound, Workspace& space)
      : plan_(plan),
        block_(block),
        tree_(tree),
        bound_(bound),
        space_(space),
        times_(block),
        ids_(block.ids()) {}

  void offer(const Exclusions& exclusions, Threshold& threshold, BestRows::Handle& best) {
    Shortlist shortlist;
    storage::for_each_bit(space_.rows.chunks, [&](std::size_t chunk) {
      const auto& cued = plan_.cued_time();
      shortlist.add({space_.kernels.least(&space_.losses[chunk * chunk_rows]),
                     static_cast<std::uint16_t>(chunk),
                     cued ? cued->gap(ranges_of(chunk).spans) : 0, 0});
    });
    bool narrowed = shortlist.size() <= few_chunks || plan_.cued_time();
    for (const auto& chunk : shortlist.sorted()) {
      if (chunk.loss > threshold.limit()) return;
      if (const auto earliest = narrowed ? std::nullopt : threshold.earliest_to_tie()) {
        times_.starts().narrow(*earliest, tree_.extent.max_time, space_.rows);
        narrowed = true;
      }
      if ((space_.rows.chunks >> chunk.index & 1) != 0)
        offer_rows(chunk, exclusions, threshold, best);
    }
  }

 private:
  // For any id.
  Rank bound_of(Span span) {
    return plan_.rank(plan_.bound_row(bound_, tree_.extent, span, space_), span,
                      tree_.extent.max_id);
  }

  Rank bound_of(const TimeRanges& ranges) {
    Rank upper_bound = bound_of(ranges.spans);
    upper_bound.time = ranges.starts.to;
    return upper_bound;
  }

  bool may_beat(Span span, std::int64_t gap, const Threshold& threshold) {
    if (gap >= hopeless_gap_) return false;
    Rank upper_bound = bound_of(span);
    if (threshold.admits(upper_bound, 0)) return true;
    upper_bound.time = INT64_MAX;
    if (plan_.bounds_rows_by_gap() && !threshold.admits(upper_bound, 0)) hopeless_gap_ = gap;
    return false;
  }

  [[nodiscard]] bool is_timed(std::size_t chunk) const { return (space_.timed >> chunk & 1) != 0; }
  TimeRanges ranges_of(std::size_t chunk) {
    if (is_timed(chunk)) return space_.chunk_times[chunk];
    return ChunkTimes{times_, chunk, space_.rows.words[chunk]}.ranges();
  }

  void offer_rows(const Shortlist::Entry& chunk, const Exclusions& exclusions, Threshold& threshold,
                  BestRows::Handle& best) {
    const std::size_t first = chunk.index * chunk_rows;
    const std::uint64_t rows = space_.rows.words[chunk.index] &
                               space_.kernels.within(&space_.losses[first], threshold.limit());
    if (rows == 0) return;
    if (is_timed(chunk.index) && !threshold.admits(bound_of(ranges_of(chunk.index)), chunk.loss))
      return;
    const ChunkTimes times{times_, chunk.index, rows};
    const Rank upper_bound = bound_of(times.ranges());
    if (!threshold.admits(upper_bound, chunk.loss)) return;

    Shortlist shortlist;
    // A track's chunk spans much of the block's time, so most of its rows lie far from the cue's.
    const bool sifts = threshold.is_set() && block_.in_tracks() && plan_.bounds_rows();
    // From the last, which usually leaves little to sort.
    for (std::uint64_t rest = rows; rest != 0; rest &= ~std::bit_floor(rest)) {
      const std::size_t i = storage::bits_in(rest) - 1;
      const Rank rank = plan_.rank(upper_bound.score, times.span(i), upper_bound.id);
      const std::uint16_t loss = space_.losses[first + i];
      if (threshold.admits(rank, loss) && (!sifts || may_beat(times.span(i), rank.gap, threshold)))
        shortlist.add({loss, static_cast<std::uint16_t>(first + i), rank.gap, rank.time});
    }
    // Until there is a threshold every row gets in, and decoding their ids together is quicker.
    std::array<std::int64_t, chunk_rows> ids;
    const bool has_ids = !threshold.is_set() && shortlist.size() > few_rows;
    if (has_ids) {
      const std::size_t from = std::countr_zero(rows);
      ids_.decode(first + from, storage::bits_in(rows) - from, &ids[from]);
    }
    for (const auto& [loss, row, gap, time] : shortlist.sorted()) {
      if (loss > threshold.limit()) return;
      Rank rank = bound_of(times.span(row - first));
      if (!threshold.admits(rank, loss)) continue;
      rank.id = has_ids ? ids[row - first] : ids_[row];
      if (!threshold.admits(rank, loss)) continue;
      if (exclusions.any() && exclusions.excludes(block_, row, space_)) continue;
      rank.score = plan_.score(block_, row, loss, space_).value_or(0);
      if (!plan_.accepts(rank.score)) continue;
      best.offer({rank, {tree_.ref, row}});
      threshold.refresh();
    }
  }

  const Plan& plan_;
  const storage::Block& block_;
  const storage::Subtree& tree_;
  double bound_;
  Workspace& space_;
  RowTimes times_;
  storage::Integers ids_;
  std::int64_t hopeless_gap_ = INT64_MAX;  // No row this far from the cued time gets in.
};

}  // namespace

void search_block(const Plan& plan, const storage::Block& block, const Frontier::Entry& entry,
                  const Exclusions& exclusions, BestRows::Handle& best, Workspace& space) {
  Threshold threshold{plan, best, plan.rank(entry.bound, entry.tree.extent)};
  space.rows.set_first(block.size());
  if (exclusions.any()) exclusions.reject_rows(block, entry.tree.extent, space);
  if (plan.scan(block, entry.side, threshold.limit(), space))
    Candidates{plan, block, entry.tree, entry.bound, space}.offer(exclusions, threshold, best);
}

}  // namespace stemdb::query
