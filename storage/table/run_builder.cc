#include "storage/table/run_builder.h"

#include <cmath>
#include <utility>

namespace stemdb::storage {
namespace {

// LMDB gives a large value whole pages, of this size on most machines, after a header.
constexpr double lmdb_page = 4096;
constexpr double lmdb_overhead = 32;

// How often a block tries every choice of order and compression, and at what change in its size.
constexpr std::size_t blocks_per_survey = 24;
constexpr double surprising_change = 0.2;

// The most of `rows` that leave little of their last page empty.
std::size_t rows_to_fill_pages(std::size_t rows, double bytes_per_row) {
  const double pages = static_cast<double>(rows) * bytes_per_row / lmdb_page;
  if (pages < 1 || std::ceil(pages) - pages < pages / 12) return rows;
  return std::max<std::size_t>(static_cast<double>(rows) * std::floor(pages) / pages * 0.98, 1);
}

}  // namespace

RunBuilder::RunBuilder(RecordWriter& writer, const Layout& layout)
    : writer_(writer), layout_(layout), rows_(layout.size()) {}

// Up to two blocks' worth wait, so that the last of them can be split evenly.
void RunBuilder::add(const Rows& rows, RowRange range) {
  while (range.size() != 0) {
    const std::size_t end = fit(rows, range);
    if (rows_.empty() && fullness(rows, range) >= 2) {
      range.begin = write_start(rows, {range.begin, end});
      continue;
    }
    const std::size_t waiting = rows_.size();
    rows_.append(rows, RowRange{range.begin, end});
    if (fullness(rows_, {0, rows_.size()}) + fullness(rows, {end, range.end}) < 2) {
      range.begin = end;
      continue;
    }
    const std::size_t written = write_start(rows_, {0, fit(rows_, rows_.all())});
    // Rows just copied that did not fit are taken from their source again.
    Rows rest{layout_.size()};
    if (written < waiting) rest.append(rows_, RowRange{written, waiting});
    if (written > waiting) range.begin += written - waiting;
    rows_ = std::move(rest);
  }
}

void RunBuilder::add(KeyedSubtree subtree) {
  flush_rows(true);
  for (std::size_t height = 0; height < subtree.tree.height; ++height) flush_level(height, true);
  push(std::move(subtree));
}

bool RunBuilder::can_add(std::uint32_t height) const {
  if (!rows_.empty() && fullness(rows_, rows_.all()) < 0.5) return false;
  bool carry = !rows_.empty();
  for (std::size_t level = 0; level < height; ++level) {
    const std::size_t count =
        (level < levels_.size() ? levels_[level].size() : 0) + (carry ? 1 : 0);
    if (count != 0 && count < max_children / 2) return false;
    carry = count != 0;
  }
  return true;
}

std::optional<Subtree> RunBuilder::finish() {
  if (levels_.empty() && !rows_.empty() && fit(rows_, rows_.all()) == rows_.size()) {
    const NewBlock only{rows_, layout_, rows_.all()};  // No branch will hold its key.
    return Subtree{writer_.put(only.head(), only.payload()), 0, rows_.extent(rows_.all())};
  }
  flush_rows(false);
  for (std::size_t height = 0; height < levels_.size(); ++height) {
    if (height + 1 == levels_.size() && levels_[height].size() == 1) return levels_[height][0].tree;
    flush_level(height, false);
  }
  return std::nullopt;
}

double RunBuilder::fullness(const Rows& rows, RowRange range) const {
  return storage::fullness(rows, layout_, range, writer_.max_block_weight());
}

// The end of the longest start of `range` that fits a block. One row always does.
std::size_t RunBuilder::fit(const Rows& rows, RowRange range) const {
  std::size_t fits = range.begin + 1;
  std::size_t limit = std::min(range.end, range.begin + max_block_rows);
  if (fullness(rows, {range.begin, limit}) <= 1) return limit;
  while (fits + 1 < limit) {
    const std::size_t middle = (fits + limit) / 2;
    (fullness(rows, {range.begin, middle}) <= 1 ? fits : limit) = middle;
  }
  return fits;
}

// Blocks are much alike, so those before tell how many rows to take. A block that comes out
// otherwise is made again.
std::size_t RunBuilder::write_start(const Rows& rows, RowRange range, bool may_leave_rows) {
  if (blocks_++ % blocks_per_survey == 0) survey_.reset();
  for (int attempt = 1;; ++attempt) {
    const std::size_t count =
        may_leave_rows ? rows_to_fill_pages(range.size(), bytes_per_row_) : range.size();
    const RowRange taken{range.begin, range.begin + count};
    const NewBlock block{rows, layout_, taken, survey_};
    const double bytes =
        static_cast<double>(block.head().size() + block.payload().size()) + lmdb_overhead;
    const double own = bytes / static_cast<double>(count);
    const bool is_surprise = std::abs(own - bytes_per_row_) > surprising_change * own;
    const bool is_misled = is_surprise && survey_;
    survey_ = is_misled ? std::nullopt : std::optional{block.survey()};
    const double empty = lmdb_page - std::fmod(bytes, lmdb_page);
    const bool is_wasteful = may_leave_rows && bytes > lmdb_page && empty > bytes / 12 &&
                             (count == range.size() || empty > lmdb_page / 2);
    bytes_per_row_ = is_surprise || is_wasteful ? own : (3 * bytes_per_row_ + own) / 4;
    if (attempt < 3 && (is_wasteful || is_misled)) continue;
    push({{writer_.put(block.head(), block.payload()), 0, rows.extent(taken)}, block.key()});
    writer_.checkpoint();
    return taken.end;
  }
}

void RunBuilder::flush_rows(bool evenly) {
  for (RowRange rest = rows_.all(); rest.size() != 0;) {
    const auto blocks = static_cast<std::size_t>(std::ceil(fullness(rows_, rest)));
    const std::size_t share = evenly ? divide_up(rest.size(), blocks) : rest.size();
    const std::size_t end = fit(rows_, {rest.begin, rest.begin + share});
    rest.begin = write_start(rows_, {rest.begin, end}, !evenly && end != rest.end);
  }
  rows_.truncate(0);
}

void RunBuilder::flush_level(std::size_t height, bool evenly) {
  if (height >= levels_.size()) return;
  const std::vector<KeyedSubtree> children = std::exchange(levels_[height], {});
  for (std::span rest{children}; !rest.empty();) {
    const std::size_t count = evenly ? divide_up(rest.size(), divide_up(rest.size(), max_children))
                                     : std::min(rest.size(), max_children);
    push(put_branch(writer_, rest.first(count), evenly || count != rest.size()));
    rest = rest.subspan(count);
  }
}

void RunBuilder::push(KeyedSubtree subtree) {
  const std::size_t height = subtree.tree.height;
  if (levels_.size() <= height) levels_.resize(height + 1);
  std::vector<KeyedSubtree>& level = levels_[height];
  level.push_back(std::move(subtree));
  if (level.size() < 2 * max_children) return;
  KeyedSubtree parent = put_branch(writer_, std::span{level}.first(max_children), true);
  level.erase(level.begin(), level.begin() + max_children);
  push(std::move(parent));
}

}  // namespace stemdb::storage
