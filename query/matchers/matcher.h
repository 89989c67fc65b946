// One term of a cue, ready to be measured against rows, blocks and branches.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "query/source/membership.h"
#include "query/source/refusal.h"
#include "query/source/source.h"
#include "query/source/span.h"
#include "storage/columns/block.h"
#include "storage/table/keys.h"

namespace stemdb::query {

/// One thread's memory for scanning.
struct Workspace {
  explicit Workspace(const Source& source)
      : kernels(*source.settings.kernels), clock(source.zone) {}

  /// Room for the codes that one kernel reads. Each stays where it is.
  storage::CodeBuffer& buffer(std::size_t index) {
    while (buffers.size() <= index)
      buffers.push_back(std::make_unique_for_overwrite<storage::CodeBuffer>());
    return *buffers[index];
  }

  const Kernels& kernels;
  LocalClock clock;
  std::uintptr_t lead = 0;               ///< See Pass.
  const storage::Block* next = nullptr;  ///< The block to be scanned after this one, if known.
  storage::Column cell;
  storage::RowMask rows;  ///< Of the block being scanned, those still in the running.
  alignas(64) std::array<std::uint16_t, storage::max_block_rows> losses;
  alignas(64) std::array<std::uint16_t, storage::max_block_rows> shortfalls;

  /// For the chunks in `timed`, what covers the times of those rows.
  std::array<TimeRanges, 64> chunk_times;
  ChunkMask timed = 0;

  std::vector<std::unique_ptr<storage::CodeBuffer>> buffers;
  std::vector<std::uint16_t> labels;
  std::vector<LabelTest> label_tests;
  std::vector<WordTest> word_tests;
};

using ChildBounds = std::array<double, storage::max_children>;

struct Sought {
  std::size_t column = 0;
  std::span<const storage::LabelCode> codes{};
};

/// Immutable. A bound is never below the similarity of a row that it covers, rounding included.
class Matcher {
 public:
  virtual ~Matcher() = default;

  /// Exact. Empty if the row lacks the channel.
  virtual std::optional<double> similarity(const storage::Block& block, std::size_t row,
                                           Workspace& space) const = 0;
  /// The same of a row that has been decoded.
  virtual std::optional<double> similarity(const storage::Rows& rows, std::size_t row,
                                           Workspace& space) const = 0;

  [[nodiscard]] virtual std::vector<WordMatch> words_met(const storage::Rows& /*rows*/,
                                                         std::size_t /*row*/) const {
    return {};
  }

  /// For a scored term of words: what this source adds to their weights.
  [[nodiscard]] virtual std::optional<WordCounts> word_counts() const { return std::nullopt; }

  /// Keeps of the workspace's rows those whose similarity is `least` or more.
  virtual void keep_reaching(const storage::Block& block, double least, Workspace& space) const {
    space.rows.keep_if(
        [&](std::size_t row) { return similarity(block, row, space).value_or(0) >= least; });
  }

  /// For a subtree whose key is not at hand. For `time` and `time_of_day` it is also the bound of a
  /// child, since Plan::bound_row() takes it out of a sum again.
  virtual double bound(const storage::Extent& /*extent*/, Workspace& /*space*/) const { return 1; }
  /// Sets the bound of each of `children`.
  virtual void bound_children(const storage::Keys& keys, storage::ChildMask children,
                              Workspace& space, ChildBounds& bounds) const {
    storage::for_each_bit(
        children, [&](std::size_t child) { bounds[child] = bound(keys.extent(child), space); });
  }

  /// Charges the rows for this term, as a kernel does.
  virtual ChunkMask scan(const storage::Block& block, Pass pass, Workspace& space) const = 0;

  /// Not empty if the similarity is 1 for the rows with one of these labels, and otherwise 0.
  [[nodiscard]] virtual Sought sought() const { return {}; }
  /// Whether a scan finds each similarity, which is 0 or 1, and not just a bound of it.
  [[nodiscard]] virtual bool scans_exactly() const { return false; }
  /// n if every similarity is one of 0/n, 1/n ... n/n, and otherwise 0.
  [[nodiscard]] virtual std::size_t steps() const { return 0; }
  /// Scans run from the cheapest up, since each one spares the next some chunks.
  [[nodiscard]] virtual std::size_t cost() const = 0;
};

/// The greatest shortfall that is certain for a similarity of at most `bound`.
inline std::uint16_t shortfall_of(double bound) {
  // Without a branch, since cosines fall on either side of 0 at random.
  const double share = 1 - std::max(0.0, std::min(1.0, bound));
  return static_cast<std::uint16_t>(static_cast<int>(share * (full_shortfall - 1)) +
                                    int{bound <= 0});
}

/// A scan for a term that a row matches in full or not at all, as matches(id) says.
ChunkMask charge_by_id(const storage::Block& block, const Pass& pass, Workspace& space,
                       const auto& matches) {
  space.rows.for_each_range(chunk_rows, [&](storage::RowRange range) {
    block.ids().for_each(range, [&](std::size_t i, std::int64_t id) {
      space.shortfalls[range.begin + i] = matches(id) ? 0 : full_shortfall;
    });
  });
  return space.kernels.charge(pass, space.shortfalls.data());
}

}  // namespace stemdb::query
