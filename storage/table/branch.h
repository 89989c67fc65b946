// An inner node of a run: up to 64 subtrees with their keys, laid out so that a search bounds all
// of them at once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "storage/columns/key.h"
#include "storage/records/subtree.h"

namespace stemdb::storage {

namespace fb {
struct Branch;
struct LabelKeys;
struct Subtree;
}  // namespace fb

inline constexpr std::size_t max_children = 64;

/// Bit i stands for child i.
using ChildMask = std::uint64_t;

/// Calls visit(i) for each set bit i, from the lowest.
template <class Visit>
void for_each_bit(std::uint64_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<std::size_t>(std::countr_zero(mask)));
}

/// The lowest `count` bits, for a count from 1 to 64.
constexpr std::uint64_t first_bits(std::size_t count) { return ~std::uint64_t{0} >> (64 - count); }

/// The children's LabelKeys, turned around.
class BranchLabels {
 public:
  BranchLabels(const fb::LabelKeys& keys, std::size_t children);

  /// The children in which some row may have the label.
  [[nodiscard]] ChildMask may_hold(std::uint32_t code) const;
  /// Children in which every row with a value has the label.
  [[nodiscard]] ChildMask share(std::uint32_t code) const;

  [[nodiscard]] std::vector<LabelKey> decode() const;

 private:
  std::span<const std::uint16_t> buckets_;
  std::span<const ChildMask> holders_;
  std::span<const std::uint32_t> lowest_;
  std::span<const std::uint32_t> highest_;
  std::span<const std::uint32_t> shared_;
  std::span<const ChildMask> sharers_;
};

/// The children's bounding boxes.
class BranchBoxes {
 public:
  BranchBoxes(std::span<const double> corners, std::size_t children)
      : corners_(corners), children_(children), axes_(corners.size() / (2 * children)) {}

  [[nodiscard]] std::size_t axes() const { return axes_; }
  [[nodiscard]] double low(std::size_t axis, std::size_t child) const {
    return corners_[2 * axis * children_ + child];
  }
  [[nodiscard]] double high(std::size_t axis, std::size_t child) const {
    return -corners_[(2 * axis + 1) * children_ + child];
  }
  /// From the point to the child's box, over the axes that both have.
  [[nodiscard]] double squared_distance(std::span<const double> point, std::size_t child) const {
    double sum = 0;
    for (std::size_t axis = 0; axis < std::min(axes_, point.size()); ++axis) {
      const double gap =
          std::max({low(axis, child) - point[axis], point[axis] - high(axis, child), 0.0});
      sum += gap * gap;
    }
    return sum;
  }

 private:
  std::span<const double> corners_;
  std::size_t children_;
  std::size_t axes_;
};

struct KeyedSubtree {
  Subtree tree;
  Key key;
};

/// Reads in place; valid while its record is.
class Branch {
 public:
  Branch(const RecordSource& records, const Subtree& tree);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Subtree child(std::size_t index) const;

  /// The children in which some row has a value.
  [[nodiscard]] ChildMask present(std::size_t column) const;
  /// For a column of the right shape that some child has.
  [[nodiscard]] BranchLabels labels(std::size_t column) const;
  [[nodiscard]] BranchBoxes boxes(std::size_t column) const;
  [[nodiscard]] BranchLabels id_pages() const;

  [[nodiscard]] std::vector<KeyedSubtree> decode() const;

 private:
  const fb::Branch* head_;
  const fb::Subtree* children_;
  std::size_t size_;
};

class RecordWriter;

/// The children are of one height, in order.
KeyedSubtree put_branch(RecordWriter& writer, std::span<const KeyedSubtree> children);

}  // namespace stemdb::storage
