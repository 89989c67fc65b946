#include "storage/table/table_writer.h"

#include <algorithm>
#include <utility>

#include "storage/columns/block.h"
#include "storage/table/run_builder.h"

namespace stemdb::storage {
namespace {

// In decoded bytes. A merge may cost `merge_ratio` times what it adds, and `free_merge` more.
constexpr std::uint64_t merge_ratio = 4;
constexpr std::uint64_t free_merge = 1536;
constexpr std::uint64_t branch_cost = 64 << 10;
// Listing a subtree's tracks costs about as much as rewriting one in this many of its rows.
constexpr std::uint64_t rows_per_listing = 32;

/// What is left of a run that is being taken apart: some rows, then some subtrees.
class Remainder {
 public:
  /// The rows must outlive it.
  Remainder(RecordWriter& writer, const Layout& layout, const Rows& given)
      : writer_(writer), layout_(layout), given_(&given) {}
  Remainder(RecordWriter& writer, const Layout& layout, const Subtree& run)
      : writer_(writer), layout_(layout), opened_(layout.size()) {
    pieces_.push_back({{run, {}}, false, true});
  }

  [[nodiscard]] bool has_rows() const { return next_row_ < rows().size(); }
  [[nodiscard]] bool empty() const { return !has_rows() && pieces_.empty(); }
  /// The next subtree.
  [[nodiscard]] const Subtree& tree() const { return pieces_.back().subtree.tree; }
  /// Nothing that is left comes before this.
  [[nodiscard]] Position first() const {
    return has_rows() ? rows().position(next_row_) : tree().extent.first();
  }

  /// Moves the rows before `limit`, or all without one, to `builder`. False if there were none.
  bool pass_rows(RunBuilder& builder, std::optional<Position> limit = {}) {
    std::size_t end = rows().size();
    if (limit && has_rows() && *limit < rows().position(end - 1)) {
      for (end = next_row_; rows().position(end) < *limit;) ++end;
    }
    const RowRange range{std::exchange(next_row_, end), end};
    builder.add(rows(), range);
    return range.size() != 0;
  }

  /// Interleaves the rows of both, until one runs out of them.
  void pass_rows_with(Remainder& other, RunBuilder& builder) {
    const RowRange own = upcoming();
    const RowRange others = other.upcoming();
    Rows both{layout_.size()};
    both.append(rows(), own);
    both.append(other.rows(), others);
    std::vector<std::uint32_t> order;
    while (next_row_ < own.end && other.next_row_ < others.end) {
      order.push_back(rows().position(next_row_) < other.rows().position(other.next_row_)
                          ? next_row_++ - own.begin
                          : own.size() + other.next_row_++ - others.begin);
    }
    Rows merged{layout_.size()};
    merged.append(both, order);
    builder.add(merged, merged.all());
  }

  /// Moves the next subtree to `builder` whole if that keeps the run well filled, or else opens it.
  void pass_tree(RunBuilder& builder, bool more_follows) {
    Piece& piece = pieces_.back();
    if (!piece.keyed || (piece.last && more_follows) || !builder.can_add(tree().height)) {
      return open();
    }
    builder.add(std::move(piece.subtree));
    pieces_.pop_back();
  }

  /// Replaces the next subtree with its children or its rows.
  void open() {
    if (tree().height == 0) return replace_block(read_block());
    const bool last = pieces_.back().last;
    auto children = Branch{writer_, tree()}.decode();
    discard();
    for (auto child = children.rbegin(); child != children.rend(); ++child) {
      pieces_.push_back({std::move(*child), true, last && child == children.rbegin()});
    }
  }

  [[nodiscard]] Rows read_block() const {
    const Block block{writer_.get(tree().ref)};
    Rows own{layout_.size()};
    block.decode(layout_, {0, block.size()}, own);
    if (block.in_tracks()) own.sort_by_position();
    return own;
  }

  void replace_block(Rows own) {
    discard();
    opened_ = std::move(own);
    next_row_ = 0;
  }

 private:
  struct Piece {
    KeyedSubtree subtree;
    bool keyed;  // A run's root has no stored key.
    bool last;   // On the run's right edge, and so perhaps far from full.
  };

  [[nodiscard]] const Rows& rows() const { return given_ != nullptr ? *given_ : opened_; }
  [[nodiscard]] RowRange upcoming() const {
    return {next_row_, std::min(rows().size(), next_row_ + max_block_rows)};
  }

  void discard() {
    writer_.drop(tree().ref);
    pieces_.pop_back();
  }

  RecordWriter& writer_;
  const Layout& layout_;
  const Rows* given_ = nullptr;
  Rows opened_;  // From a block.
  std::size_t next_row_ = 0;
  std::vector<Piece> pieces_;  // The next one is last.
};

// Rewrites only the blocks where the two interleave, and the branches above them.
Subtree merge(Remainder one, Remainder other, RunBuilder builder) {
  while (!one.empty() && !other.empty()) {
    const bool in_order = one.first() < other.first();
    Remainder& earlier = in_order ? one : other;
    Remainder& later = in_order ? other : one;
    if (!earlier.has_rows()) {
      if (earlier.tree().extent.last() < later.first()) {
        earlier.pass_tree(builder, true);
      } else {
        earlier.open();
      }
    } else if (!earlier.pass_rows(builder, later.first())) {
      expect(!later.has_rows(), "an event is stored twice");
      later.open();
    } else if (earlier.has_rows() && later.has_rows()) {
      earlier.pass_rows_with(later, builder);
    }
  }
  Remainder& rest = one.empty() ? other : one;
  while (!rest.empty()) {
    if (!rest.pass_rows(builder)) rest.pass_tree(builder, false);
  }
  return *builder.finish();
}

// Of the blocks that may share a time with `added`, and the one before them.
std::uint64_t rewrite_cost(const RecordSource& records, const Subtree& tree, const Extent& added) {
  const Extent& extent = tree.extent;
  if (tree.height == 0 ||
      (added.min_time <= extent.min_time && extent.max_time <= added.max_time)) {
    return extent.weight;
  }
  const Branch branch{records, tree};
  std::uint64_t cost = branch_cost;
  if (tree.height > 1 && branch.lists_tracks()) cost += extent.weight / rows_per_listing;
  for (std::size_t i = 0; i < branch.size(); ++i) {
    const Subtree child = branch.child(i);
    if (i != 0 && child.extent.min_time > added.max_time) break;
    if (i + 1 < branch.size() && branch.child(i + 1).extent.min_time < added.min_time) continue;
    cost += rewrite_cost(records, child, added);
  }
  return cost;
}

void drop_subtree(RecordWriter& writer, const Subtree& tree) {
  if (tree.height != 0) {
    const Branch branch{writer, tree};
    for (std::size_t i = 0; i < branch.size(); ++i) drop_subtree(writer, branch.child(i));
  }
  writer.drop(tree.ref);
}

}  // namespace

void TableWriter::insert(Rows& rows, std::size_t spared_runs, std::size_t threads) {
  if (rows.empty()) return;
  rows.sort_by_position();
  std::vector<Subtree>& runs = table_.runs;
  RunBuilder builder{writer_, layout_, threads};
  if (runs.size() > spared_runs && is_worth_merging(runs.back(), rows.extent(rows.all()))) {
    runs.back() =
        merge({writer_, layout_, runs.back()}, {writer_, layout_, rows}, std::move(builder));
  } else {
    builder.add(rows, rows.all());
    runs.push_back(*builder.finish());
  }
  rows.truncate(0);
  while (runs.size() > spared_runs + 1 &&
         is_worth_merging(runs[runs.size() - 2], runs.back().extent)) {
    merge_last_two();
  }
}

void TableWriter::erase(const RowSet& going) {
  edit([&](const Extent& part) { return going.may_meet(part); },
       [&](Rows& rows) {
         std::vector<std::uint32_t> kept;
         for (std::uint32_t row = 0; row < rows.size(); ++row) {
           if (!going.ids.contains(rows.ids[row])) kept.push_back(row);
         }
         if (kept.size() == rows.size()) return false;
         Rows rest{rows.columns.size()};
         rest.append(rows, kept);
         rows = std::move(rest);
         return true;
       });
}

void TableWriter::clear() {
  for (const Subtree& run : std::exchange(table_.runs, {})) drop_subtree(writer_, run);
}

void TableWriter::edit(const std::function<bool(const Extent&)>& concerns,
                       const std::function<bool(Rows&)>& change) {
  std::vector<Subtree> edited;
  for (const Subtree& run : table_.runs) {
    if (!concerns(run.extent)) {
      edited.push_back(run);
      continue;
    }
    RunBuilder builder{writer_, layout_};
    for (Remainder rest{writer_, layout_, run}; !rest.empty();) {
      if (rest.pass_rows(builder)) continue;
      const bool concerned = concerns(rest.tree().extent);
      if (concerned && rest.tree().height != 0) {
        rest.open();
      } else if (Rows rows = concerned ? rest.read_block() : Rows{}; concerned && change(rows)) {
        rest.replace_block(std::move(rows));
      } else {
        rest.pass_tree(builder, false);
      }
    }
    if (const auto result = builder.finish()) edited.push_back(*result);
  }
  table_.runs = std::move(edited);
}

bool TableWriter::is_worth_merging(const Subtree& run, const Extent& added) const {
  const std::uint64_t allowance = merge_ratio * added.weight + free_merge;
  if (run.extent.weight <= allowance) return true;
  return run.height * branch_cost <= allowance && rewrite_cost(writer_, run, added) <= allowance;
}

void TableWriter::merge_last_two() {
  std::vector<Subtree>& runs = table_.runs;
  const Subtree last = runs.back();
  runs.pop_back();
  runs.back() =
      merge({writer_, layout_, runs.back()}, {writer_, layout_, last}, {writer_, layout_});
}

}  // namespace stemdb::storage
