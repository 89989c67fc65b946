// The best rows found so far.
#pragma once

#include <algorithm>
#include <mutex>
#include <optional>
#include <vector>

#include "query/rank.h"

namespace stemdb::query {

/// Safe to share between threads.
class BestRows {
 public:
  /// `capacity` is at least 1.
  explicit BestRows(std::size_t capacity) : capacity_(capacity) {}

  /// What a row must beat to get in. Empty while there is room.
  [[nodiscard]] std::optional<Rank> bar() const {
    const std::lock_guard lock{mutex_};
    return heap_.size() < capacity_ ? std::nullopt : std::optional{heap_.front().rank};
  }

  void offer(const Found& found) {
    const std::lock_guard lock{mutex_};
    if (heap_.size() == capacity_) {
      if (!found.rank.beats(heap_.front().rank)) return;
      std::pop_heap(heap_.begin(), heap_.end(), Better{});
      heap_.pop_back();
    }
    heap_.push_back(found);
    std::push_heap(heap_.begin(), heap_.end(), Better{});
  }

  /// Best first. No other thread may be using it.
  std::vector<Found> take() {
    std::sort_heap(heap_.begin(), heap_.end(), Better{});
    return std::move(heap_);
  }

 private:
  struct Better {
    bool operator()(const Found& a, const Found& b) const { return a.rank.beats(b.rank); }
  };

  std::size_t capacity_;
  mutable std::mutex mutex_;
  std::vector<Found> heap_;  // The worst is first.
};

}  // namespace stemdb::query
