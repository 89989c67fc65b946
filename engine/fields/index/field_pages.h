// The pages of one field that a write has read or changed, kept decoded until it flushes.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "engine/fields/index/field_records.h"
#include "stemdb/event.h"

namespace stemdb::engine::fields {

/// References to pages hold until clear().
template <class Page>
class PageCache {
 public:
  using Load = std::function<void(std::uint32_t number, Page& page)>;

  PageCache(storage::ShelfWriter& shelf, Load load) : shelf_(shelf), load_(std::move(load)) {}

  const Page& read(std::uint32_t number) { return loaded(number).page; }

  Page& edit(std::uint32_t number) {
    Entry& entry = loaded(number);
    entry.changed = true;
    return entry.page;
  }

  /// For a page that the shelf does not have.
  Page& create(std::uint32_t number) {
    Entry& entry = entry_of(number);
    entry.held = entry.changed = true;
    ++held_;
    return entry.page;
  }

  void erase(std::uint32_t number) {
    entry_of(number) = {};
    shelf_.erase(place_of<Page>(number));
  }

  void flush() {
    for (std::uint32_t group = 0; group < groups_.size(); ++group) {
      for (std::uint32_t position = 0; groups_[group] && position < group_size; ++position) {
        Entry& entry = (*groups_[group])[position];
        if (!entry.changed) continue;
        put_page(shelf_, group * group_size + position, entry.page);
        entry.changed = false;
      }
    }
  }

  /// Forgets every page, so flush first.
  void clear() {
    groups_.clear();
    held_ = 0;
  }

  [[nodiscard]] std::size_t held() const { return held_; }

 private:
  static constexpr std::uint32_t group_size = 64;

  struct Entry {
    Page page{};
    bool held = false;
    bool changed = false;
  };

  Entry& entry_of(std::uint32_t number) {
    if (number / group_size >= groups_.size()) groups_.resize(number / group_size + 1);
    auto& group = groups_[number / group_size];
    if (!group) group = std::make_unique<std::array<Entry, group_size>>();
    return (*group)[number % group_size];
  }

  Entry& loaded(std::uint32_t number) {
    Entry& entry = entry_of(number);
    if (!entry.held) {
      load_(number, entry.page);
      entry.held = true;
      ++held_;
    }
    return entry;
  }

  storage::ShelfWriter& shelf_;
  Load load_;
  std::vector<std::unique_ptr<std::array<Entry, group_size>>> groups_;
  std::size_t held_ = 0;
};

class FieldPages {
 public:
  /// `memory` is in bytes.
  FieldPages(storage::ShelfWriter& shelf, const Layout& layout, std::size_t memory);

  /// For an id that has been given out.
  bool is_live(NodeId id);
  /// In order of id. `visit` may change the node.
  void for_each_live(const std::function<void(NodeId)>& visit);
  /// These throw damaged unless the node is live.
  const storage::NodeRecord& node(NodeId id);
  storage::NodeRecord& edit_node(NodeId id);
  NodeId add_node(storage::NodeRecord node);

  void flush();
  /// If the pages take more than their memory, writes them out and forgets them.
  void bound_memory();

  FieldHeader header;
  PageCache<NodeIndexPage> index;

 private:
  storage::ShelfWriter& shelf_;
  PageCache<NodePage> nodes_;
  std::size_t parts_;
  std::size_t memory_;
  std::size_t labels_held_ = 0;
};

}  // namespace stemdb::engine::fields
