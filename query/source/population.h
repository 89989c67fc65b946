// The rows that pass a question's filters, for the terms that judge a row by the others.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "query/source/source.h"
#include "storage/columns/block.h"

namespace stemdb::query {

/// Throws damaged unless it has as many rows as its extent says.
inline storage::Block block_of(const Source& source, const storage::Subtree& tree) {
  storage::Block block{source.records.get(tree.ref)};
  storage::expect(block.size() == tree.extent.rows, "an index gives the wrong count");
  return block;
}

struct Population {
  /// Those of one block. There is one at least.
  class Part {
   public:
    /// All its rows, or those of `passing`. `child` is its place in its branch.
    Part(const storage::Subtree& tree, std::size_t child, const storage::RowMask* passing)
        : tree_(tree),
          child_(child),
          size_(passing == nullptr ? tree.extent.rows : passing->size()) {
      if (is_whole()) return;
      some_ = std::make_unique<Some>(Some{*passing});
      storage::for_each_bit(passing->chunks, [&, before = 0](std::size_t chunk) mutable {
        some_->before_chunk[chunk] = before;
        before += std::popcount(passing->words[chunk]);
      });
    }

    [[nodiscard]] const storage::Subtree& tree() const { return tree_; }
    [[nodiscard]] std::size_t child() const { return child_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool is_whole() const { return size_ == tree_.extent.rows; }
    [[nodiscard]] bool has(std::size_t row) const { return is_whole() || some_->rows.has(row); }
    [[nodiscard]] storage::RowMask rows() const {
      if (!is_whole()) return some_->rows;
      storage::RowMask all;
      all.set_first(size_);
      return all;
    }
    /// How many of them lie before one of them in the block.
    [[nodiscard]] std::size_t rank(std::size_t row) const {
      if (is_whole()) return row;
      return some_->before_chunk[row / 64] +
             std::popcount(some_->rows.words[row / 64] & ((std::uint64_t{1} << row % 64) - 1));
    }

   private:
    struct Some {
      storage::RowMask rows;
      std::array<std::uint16_t, 64> before_chunk{};
    };

    storage::Subtree tree_;
    std::size_t child_;
    std::size_t size_;
    std::unique_ptr<Some> some_;
  };

  /// The parts under one branch that is directly above blocks, or the part of a run that is one
  /// block.
  struct Family {
    storage::Subtree tree;
    storage::RowRange parts;
  };

  /// Calls visit(part) for the parts whose rows lie within the extent, as those of a subtree do,
  /// and perhaps for others.
  void for_each_within(const storage::Extent& extent, const auto& visit) const {
    for (const storage::RowRange run : runs) {
      const auto all = std::span{parts}.subspan(run.begin, run.size());
      auto part = std::ranges::lower_bound(
          all, extent.min_time, {}, [](const Part& each) { return each.tree().extent.min_time; });
      for (; part != all.end() && part->tree().extent.max_time <= extent.max_time; ++part) {
        const storage::Extent& own = part->tree().extent;
        if (extent.min_id <= own.min_id && own.max_id <= extent.max_id)
          visit(&*part - parts.data());
      }
    }
  }
  /// Empty if none of the block's rows passes.
  [[nodiscard]] std::optional<std::size_t> part_of(std::uint64_t block_key) const {
    const auto found = std::ranges::lower_bound(by_key, std::pair{block_key, std::size_t{0}});
    if (found == by_key.end() || found->first != block_key) return std::nullopt;
    return found->second;
  }

  std::uint64_t size = 0;
  std::vector<Part> parts;              ///< Run by run, each in order.
  std::vector<storage::RowRange> runs;  ///< Their parts.
  std::vector<Family> families;
  std::vector<std::pair<std::uint64_t, std::size_t>> by_key;  ///< Of their records, ascending.
};

}  // namespace stemdb::query
