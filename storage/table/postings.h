// Which of a branch's children have each label, as code * 64 + child in ascending order. They are
// split over strips, so that a search verifies only what it reads.
#pragma once

#include "storage/columns/order.h"
#include "storage/encoding/stored_strips.h"
#include "storage/table/keys.h"

namespace stemdb::storage {

/// Postings in the making. Children are added in order.
class NewPostings {
 public:
  void add(std::size_t child, std::span<const std::uint32_t> codes) {
    codes_.insert(codes_.end(), codes.begin(), codes.end());
    children_.resize(codes_.size(), child);
  }

  /// Adds its strips, and returns for each posting in them the place at which it was added.
  Order write(StripWriter& out) const;

 private:
  std::vector<std::uint32_t> codes_;
  std::vector<std::uint8_t> children_;
};

class Postings {
 public:
  static constexpr std::size_t per_strip = 1024;

  /// Up to 64 postings that follow each other in one strip.
  struct Some {
    std::size_t strip;  ///< Counting from the first of the postings.
    std::size_t first;
    ByteView children;
  };

  Postings(const StoredStrips& strips, std::size_t first, std::size_t count, std::size_t children);

  /// Calls visit(some) for all of the code's postings.
  template <class Visit>
  void for_each_of(std::uint32_t code, Visit visit) const {
    const auto least = static_cast<std::int64_t>(code * max_children);
    const auto limit = least + static_cast<std::int64_t>(max_children);
    for (std::size_t strip = strip_for(least); strip < count_ && header(strip).base < limit;
         ++strip) {
      const std::size_t size = header(strip).count;
      // Its lines come from memory together, and not one for each step of the search.
      const ByteView bytes = strips_.unverified(first_ + strip);
      for (std::size_t at = 0; at < bytes.size(); at += 64) __builtin_prefetch(&bytes[at]);
      const Integers all = values(strip);
      const std::size_t end = all.lower_bound(size, limit);
      for (std::size_t first = all.lower_bound(size, least); first < end; first += max_children) {
        std::array<std::uint8_t, max_children> children;
        const std::size_t count = std::min(end - first, max_children);
        all.for_each({first, first + count},
                     [&](std::size_t i, std::int64_t value) { children[i] = child_of(value); });
        visit(Some{strip, first, {children.data(), count}});
      }
    }
  }

  /// Calls visit(strip, place in it, code, child) for each posting.
  template <class Visit>
  void for_each(Visit visit) const {
    std::int64_t previous = 0;
    for (std::size_t strip = 0; strip < count_; ++strip) {
      values(strip).for_each({0, header(strip).count}, [&](std::size_t i, std::int64_t value) {
        expect(previous <= value && (i != 0 || value == header(strip).base),
               "a branch is malformed");
        previous = value;
        visit(strip, i, static_cast<std::uint32_t>(value / max_children), child_of(value));
      });
    }
  }

 private:
  [[nodiscard]] StripHeader header(std::size_t strip) const {
    return strips_.header(first_ + strip);
  }
  [[nodiscard]] Integers values(std::size_t strip) const {
    return Integers{strips_.get(first_ + strip, header(strip).count)};
  }
  [[nodiscard]] std::size_t child_of(std::uint64_t value) const {
    expect(value % max_children < children_, "a branch is malformed");
    return value % max_children;
  }
  /// The last that starts below `value`, or else the first.
  [[nodiscard]] std::size_t strip_for(std::int64_t value) const;

  const StoredStrips& strips_;
  std::size_t first_;
  std::size_t count_;
  std::size_t children_;
};

}  // namespace stemdb::storage
