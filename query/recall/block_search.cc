// Finds the best rows of one block.
#include <algorithm>

#include "query/recall/search.h"

namespace stemdb::query {
namespace {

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

  /// For any row of the block.
  [[nodiscard]] std::uint16_t limit() const { return limit_; }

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
  };

  void add(const Entry& entry) { entries_[size_++] = entry; }

  std::span<const Entry> sorted() {
    std::sort(entries_.begin(), entries_.begin() + size_, [](const Entry& a, const Entry& b) {
      return std::tie(a.loss, a.gap, b.index) < std::tie(b.loss, b.gap, a.index);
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

  void offer(ChunkMask chunks, const Exclusions& exclusions, Threshold& threshold,
             BestRows::Handle& best) {
    Shortlist shortlist;
    storage::for_each_bit(chunks, [&](std::size_t chunk) {
      shortlist.add({space_.kernels.least(&space_.losses[chunk * chunk_rows]),
                     static_cast<std::uint16_t>(chunk),
                     plan_.cued_time() ? bound_of_chunk(chunk).gap : 0});
    });
    for (const auto& chunk : shortlist.sorted()) {
      if (chunk.loss > threshold.limit()) return;
      if (threshold.admits(bound_of_chunk(chunk.index), chunk.loss)) {
        offer_rows(chunk.index * chunk_rows, exclusions, threshold, best);
      }
    }
  }

 private:
  Rank bound_of(Span span, std::uint64_t id) {
    return plan_.rank(plan_.bound_row(bound_, tree_.extent, span, space_), span, id);
  }

  Rank bound_of_chunk(std::size_t chunk) {
    const std::size_t last = std::min((chunk + 1) * chunk_rows, block_.size()) - 1;
    const std::int64_t end = times_.all_instants() ? times_.start(last) : tree_.extent.max_end;
    Rank upper_bound = bound_of({times_.start(chunk * chunk_rows), end}, ids_[last]);
    upper_bound.time = times_.start(last);
    return upper_bound;
  }

  void offer_rows(std::size_t first, const Exclusions& exclusions, Threshold& threshold,
                  BestRows::Handle& best) {
    const auto& cued = plan_.cued_time();
    Shortlist shortlist;
    storage::for_each_bit(
        space_.kernels.within(&space_.losses[first], threshold.limit()), [&](std::size_t i) {
          const auto row = static_cast<std::uint16_t>(first + i);
          shortlist.add({space_.losses[row], row, cued ? cued->gap(times_.span(row)) : 0});
        });
    for (const auto& [loss, row, gap] : shortlist.sorted()) {
      if (loss > threshold.limit()) return;
      Rank rank = bound_of(times_.span(row), ids_[row]);
      if (!threshold.admits(rank, loss)) continue;
      if (exclusions.any() && exclusions.excludes(block_, row, space_)) continue;
      rank.score = plan_.score(block_, row, space_).value_or(0);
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
};

}  // namespace

void search_block(const Plan& plan, const storage::Block& block, const storage::Subtree& tree,
                  double bound, const Exclusions& exclusions, BestRows::Handle& best,
                  Workspace& space) {
  Threshold threshold{plan, best, plan.rank(bound, tree.extent)};
  ChunkMask chunks = Plan::begin_scan(block, space);
  if (exclusions.any() && !exclusions.reject_rows(block, space)) return;
  chunks = plan.scan(block, chunks, threshold.limit(), space);
  if (chunks != 0)
    Candidates{plan, block, tree, bound, space}.offer(chunks, exclusions, threshold, best);
}

}  // namespace stemdb::query
