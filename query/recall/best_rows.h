// The best rows found so far.
#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "query/plan/rank.h"

namespace stemdb::query {

/// Safe to share between threads.
class BestRows {
 public:
  /// `capacity` is at least 1.
  explicit BestRows(std::size_t capacity) : capacity_(capacity) {}

  /// One thread's access, which takes no lock to read a threshold that has not changed.
  class Handle {
   public:
    explicit Handle(BestRows& rows) : rows_(rows) {}

    /// What a row must beat to get in. Empty while there is room.
    const std::optional<Rank>& threshold() {
      if (seen_ != rows_.raises_.load(std::memory_order_relaxed)) {
        const std::lock_guard lock{rows_.mutex_};
        seen_ = rows_.raises_;
        threshold_ = rows_.heap_.front().rank;
      }
      return threshold_;
    }
    void offer(const Found& found) { rows_.offer(found); }

   private:
    BestRows& rows_;
    std::uint64_t seen_ = 0;
    std::optional<Rank> threshold_;
  };

  /// Best first. No other thread may be using it.
  std::vector<Found> take() {
    std::sort_heap(heap_.begin(), heap_.end(), Better{});
    return std::move(heap_);
  }

 private:
  struct Better {
    bool operator()(const Found& a, const Found& b) const { return a.rank.beats(b.rank); }
  };

  void offer(const Found& found) {
    const std::lock_guard lock{mutex_};
    if (heap_.size() == capacity_) {
      if (!found.rank.beats(heap_.front().rank)) return;
      std::pop_heap(heap_.begin(), heap_.end(), Better{});
      heap_.pop_back();
    }
    heap_.push_back(found);
    std::push_heap(heap_.begin(), heap_.end(), Better{});
    if (heap_.size() == capacity_) ++raises_;
  }

  std::size_t capacity_;
  std::atomic<std::uint64_t> raises_ = 0;
  std::mutex mutex_;
  std::vector<Found> heap_;  // The worst is first.
};

}  // namespace stemdb::query
