// The episodes of a store by id, with an index that finds them by time.
#pragma once

#include <functional>
#include <set>

#include "storage/derived/episode_records.h"
#include "storage/records/shelf.h"

namespace stemdb::storage {

class EpisodeShelf {
 public:
  /// `bytes` is the size of the episode's record.
  using Visitor = std::function<void(Episode episode, std::size_t bytes)>;

  EpisodeShelf(Shelf episodes, Shelf index)
      : episodes_(std::move(episodes)), index_(std::move(index)) {}

  [[nodiscard]] std::optional<Episode> find(EpisodeId id, std::size_t* bytes = nullptr) const;
  /// Those that overlap the interval, in order of id.
  void for_each(Interval interval, const Visitor& visitor) const;
  /// Throws damaged unless the index covers every episode, and no id is yet to be given out.
  void check_index() const;

 private:
  Shelf episodes_;
  Shelf index_;
};

class EpisodeShelfWriter {
 public:
  EpisodeShelfWriter(ShelfWriter& episodes, ShelfWriter& index)
      : episodes_(episodes), index_(index) {}

  EpisodeId new_id();
  /// Replaces any episode with its id.
  void put(const Episode& episode);
  void erase(EpisodeId id);
  /// Brings the index up to date.
  void flush();

 private:
  ShelfWriter& episodes_;
  ShelfWriter& index_;
  std::set<std::uint64_t> stale_pages_;
};

}  // namespace stemdb::storage
