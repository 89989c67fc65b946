// The pages of one kind that a write has read or changed, kept decoded.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "engine/fields/index/field_records.h"

namespace stemdb::engine::fields {

/// About how much of the heap a page takes.
std::size_t heap_bytes(const NodePage& page);
std::size_t heap_bytes(const NodeIndexPage& page);

/// References to pages hold until shrink_to(). That and flush() invalidate every Record.
template <class Page>
class PageCache {
 public:
  using Load = std::function<void(std::uint32_t number, Page& page)>;

  PageCache(storage::ShelfWriter& shelf, Load load) : shelf_(shelf), load_(std::move(load)) {}

  const Page& read(std::uint32_t number) { return loaded(number).page; }

  [[nodiscard]] bool holds(std::uint32_t number) const {
    return number / group_size < groups_.size() && groups_[number / group_size] &&
           (*groups_[number / group_size])[number % group_size].is_held();
  }

  Page& edit(std::uint32_t number) {
    Entry& entry = loaded(number);
    entry.changed = true;
    return entry.page;
  }

  /// For a page that the shelf does not have.
  void add(std::uint32_t number, Page page) {
    Entry& entry = entry_of(number);
    entry.page = std::move(page);
    entry.changed = true;
    weigh(entry);
  }

  /// For a page that has grown.
  void reweigh(std::uint32_t number) { weigh(loaded(number)); }

  void erase(std::uint32_t number) {
    forget(entry_of(number));
    shelf_.erase(place_of<Page>(number));
  }

  void flush() {
    for (std::uint32_t group = 0; group < groups_.size(); ++group) {
      for (std::uint32_t position = 0; groups_[group] && position < group_size; ++position) {
        write(group * group_size + position, (*groups_[group])[position]);
      }
    }
  }

  /// Writes pages out and forgets them. They take turns, so that none stays for good.
  void shrink_to(std::size_t bytes) {
    for (; bytes_ > bytes; ++next_to_go_) {
      if (next_to_go_ / group_size >= groups_.size()) next_to_go_ = 0;
      auto& group = groups_[next_to_go_ / group_size];
      if (!group) continue;
      Entry& entry = (*group)[next_to_go_ % group_size];
      write(next_to_go_, entry);
      forget(entry);
      if (&entry == &group->back() && std::ranges::none_of(*group, &Entry::is_held)) group.reset();
    }
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  static constexpr std::uint32_t group_size = 64;

  struct Entry {
    Page page{};
    std::size_t bytes = 0;
    bool changed = false;

    [[nodiscard]] bool is_held() const { return bytes != 0; }
  };

  Entry& entry_of(std::uint32_t number) {
    if (number / group_size >= groups_.size()) groups_.resize(number / group_size + 1);
    auto& group = groups_[number / group_size];
    if (!group) group = std::make_unique<std::array<Entry, group_size>>();
    return (*group)[number % group_size];
  }

  Entry& loaded(std::uint32_t number) {
    return holds(number) ? (*groups_[number / group_size])[number % group_size] : load(number);
  }

  [[gnu::noinline]] Entry& load(std::uint32_t number) {
    Entry& entry = entry_of(number);
    load_(number, entry.page);
    weigh(entry);
    return entry;
  }

  void weigh(Entry& entry) {
    bytes_ -= entry.bytes;
    entry.bytes = sizeof(Entry) + heap_bytes(entry.page);
    bytes_ += entry.bytes;
  }

  void forget(Entry& entry) {
    bytes_ -= entry.bytes;
    entry = {};
  }

  void write(std::uint32_t number, Entry& entry) {
    if (!entry.changed) return;
    put_page(shelf_, number, entry.page);
    entry.changed = false;
    shelf_.checkpoint();
  }

  storage::ShelfWriter& shelf_;
  Load load_;
  std::vector<std::unique_ptr<std::array<Entry, group_size>>> groups_;
  std::size_t bytes_ = 0;
  std::uint32_t next_to_go_ = 0;
};

}  // namespace stemdb::engine::fields
