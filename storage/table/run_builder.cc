#include "storage/table/run_builder.h"

#include <cmath>
#include <utility>

#include "storage/columns/block.h"

namespace stemdb::storage {

RunBuilder::RunBuilder(RecordWriter& writer, const Layout& layout)
    : writer_(writer), layout_(layout), rows_(layout.size()) {}

// Up to two blocks' worth wait, so that the last of them can be split evenly.
void RunBuilder::add(const Rows& rows, RowRange range) {
  while (range.size() != 0) {
    const std::size_t end = fit(rows, range);
    if (rows_.empty() && fullness(rows, layout_, range) >= 2) {
      write_block(rows, {range.begin, end}, true);
      range.begin = end;
      continue;
    }
    const std::size_t waiting = rows_.size();
    rows_.append(rows, RowRange{range.begin, end});
    if (fullness(rows_, layout_, {0, rows_.size()}) + fullness(rows, layout_, {end, range.end}) <
        2) {
      range.begin = end;
      continue;
    }
    const std::size_t written = fit(rows_, rows_.all());
    write_block(rows_, {0, written}, true);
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
  if (!rows_.empty() && fullness(rows_, layout_, rows_.all()) < 0.5) return false;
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
    write_block(rows_, rows_.all(), false);  // No branch will hold its key.
  } else {
    flush_rows(false);
  }
  for (std::size_t height = 0; height < levels_.size(); ++height) {
    if (height + 1 == levels_.size() && levels_[height].size() == 1) return levels_[height][0].tree;
    flush_level(height, false);
  }
  return std::nullopt;
}

// The end of the longest start of `range` that fits a block. One row always does.
std::size_t RunBuilder::fit(const Rows& rows, RowRange range) const {
  std::size_t fits = range.begin + 1;
  std::size_t limit = std::min(range.end, range.begin + max_block_rows);
  if (fullness(rows, layout_, {range.begin, limit}) <= 1) return limit;
  while (fits + 1 < limit) {
    const std::size_t middle = (fits + limit) / 2;
    (fullness(rows, layout_, {range.begin, middle}) <= 1 ? fits : limit) = middle;
  }
  return fits;
}

void RunBuilder::write_block(const Rows& rows, RowRange range, bool keyed) {
  push({{put_block(writer_, rows, layout_, range), 0, rows.extent(range)},
        keyed ? Key::of(rows, layout_, range) : Key{}});
  writer_.checkpoint();
}

void RunBuilder::flush_rows(bool evenly) {
  for (RowRange rest = rows_.all(); rest.size() != 0;) {
    const auto blocks = static_cast<std::size_t>(std::ceil(fullness(rows_, layout_, rest)));
    const std::size_t share = evenly ? divide_up(rest.size(), blocks) : rest.size();
    const std::size_t end = fit(rows_, {rest.begin, rest.begin + share});
    write_block(rows_, {rest.begin, end}, true);
    rest.begin = end;
  }
  rows_.truncate(0);
}

void RunBuilder::flush_level(std::size_t height, bool evenly) {
  if (height >= levels_.size()) return;
  const std::vector<KeyedSubtree> children = std::exchange(levels_[height], {});
  for (std::span rest{children}; !rest.empty();) {
    const std::size_t count = evenly ? divide_up(rest.size(), divide_up(rest.size(), max_children))
                                     : std::min(rest.size(), max_children);
    push(put_branch(writer_, rest.first(count)));
    rest = rest.subspan(count);
  }
}

void RunBuilder::push(KeyedSubtree subtree) {
  const std::size_t height = subtree.tree.height;
  if (levels_.size() <= height) levels_.resize(height + 1);
  std::vector<KeyedSubtree>& level = levels_[height];
  level.push_back(std::move(subtree));
  if (level.size() < 2 * max_children) return;
  KeyedSubtree parent = put_branch(writer_, std::span{level}.first(max_children));
  level.erase(level.begin(), level.begin() + max_children);
  push(std::move(parent));
}

}  // namespace stemdb::storage
