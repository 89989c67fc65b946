// Sets of rows by their ids, at about a bit each where those are dense.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>

#include "storage/records/subtree.h"

namespace stemdb::storage {

class IdSet {
 public:
  /// False if it was there.
  bool insert(std::uint64_t id) {
    auto flag = pages_[id / page_size][id % page_size];
    if (flag) return false;
    flag = true;
    return true;
  }

  [[nodiscard]] bool contains(std::uint64_t id) const {
    const auto page = pages_.find(id / page_size);
    return page != pages_.end() && page->second[id % page_size];
  }

  /// False only if it has no id from `first` to `last`.
  [[nodiscard]] bool may_meet(std::uint64_t first, std::uint64_t last) const {
    const auto page = pages_.lower_bound(first / page_size);
    return page != pages_.end() && page->first <= last / page_size;
  }

 private:
  static constexpr std::size_t page_size = 2048;

  std::map<std::uint64_t, std::bitset<page_size>> pages_;
};

/// With the time that they cover, by which a table finds them.
struct RowSet {
  /// False if it was there.
  bool add(Position row, std::int64_t end = std::numeric_limits<std::int64_t>::min()) {
    if (!ids.insert(row.id)) return false;
    extent.include({row.time, row.time, std::max(row.time, end), row.id, row.id, 1});
    return true;
  }
  /// False only if it has no row of the subtree.
  [[nodiscard]] bool may_meet(const Extent& part) const {
    return part.min_time <= extent.max_time && extent.min_time <= part.max_time &&
           ids.may_meet(part.min_id, part.max_id);
  }
  /// The first start and the last. There must be a row.
  [[nodiscard]] Interval starts() const {
    return {time_at(extent.min_time), time_at(extent.max_time)};
  }
  /// The first start and the last end, likewise.
  [[nodiscard]] Interval reach() const {
    return {time_at(extent.min_time), time_at(extent.max_end)};
  }

  IdSet ids;
  Extent extent;
};

}  // namespace stemdb::storage
