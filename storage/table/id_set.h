// A set of ids, at about a bit each where they are dense.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>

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

}  // namespace stemdb::storage
