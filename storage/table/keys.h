// The keys of up to 64 sets of rows, laid out so that a search bounds all of them at once.
#pragma once

#include <algorithm>
#include <span>

#include "storage/columns/track_list.h"
#include "storage/encoding/encoding.h"
#include "storage/words/word_index.h"

namespace stemdb::storage {

inline constexpr std::size_t max_children = 64;

/// Bit i stands for child i.
using ChildMask = std::uint64_t;

/// The children's bounding boxes in one column.
class Boxes {
 public:
  /// `decimals` is empty, or has for each child 1 more than its ColumnKey's, or 0.
  Boxes(std::span<const double> corners, ByteView decimals, std::size_t children,
        std::span<const Mark> cuts = {})
      : corners_(corners),
        decimals_(decimals),
        cuts_(cuts),
        children_(children),
        axes_(corners.size() / (2 * children)) {}

  [[nodiscard]] std::size_t axes() const { return axes_; }
  [[nodiscard]] double low(std::size_t axis, std::size_t child) const {
    return corners_[2 * axis * children_ + child];
  }
  [[nodiscard]] double high(std::size_t axis, std::size_t child) const {
    return -corners_[(2 * axis + 1) * children_ + child];
  }
  [[nodiscard]] std::optional<std::uint8_t> decimals(std::size_t child) const {
    if (child >= decimals_.size() || decimals_[child] - 1U > max_exponent) return std::nullopt;
    return decimals_[child] - 1;
  }
  /// The mark of its Plane.
  [[nodiscard]] Mark cuts(std::size_t child) const { return cuts_.empty() ? 0 : cuts_[child]; }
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
  ByteView decimals_;
  std::span<const Mark> cuts_;
  std::size_t children_;
  std::size_t axes_;
};

/// The children are a branch's subtrees, or some of the tracks that it lists.
class Keys {
 public:
  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual Extent extent(std::size_t child) const = 0;
  /// The children in which some row may have a value. The rest is for a column of the right shape
  /// that some child has.
  [[nodiscard]] virtual ChildMask present(std::size_t column) const = 0;

  /// The children in which some row may have the label.
  [[nodiscard]] virtual ChildMask may_hold(std::size_t column, std::uint32_t code) const = 0;
  /// Children in which every row with a value has the label.
  [[nodiscard]] virtual ChildMask share(std::size_t column, std::uint32_t code) const = 0;
  /// Those of `children` in which some row may have the word.
  [[nodiscard]] virtual ChildMask may_have(std::size_t column, const Language& language,
                                           const SoughtWord& word, ChildMask children) const = 0;
  /// Valid until the next call.
  [[nodiscard]] virtual Boxes boxes(std::size_t column) const = 0;

 protected:
  ~Keys() = default;
};

}  // namespace stemdb::storage
