#include "storage/table/run_builder.h"

#include <utility>

namespace stemdb::storage {
RunBuilder::RunBuilder(RecordWriter& writer, const Layout& layout, std::size_t threads)
    : writer_(writer),
      layout_(layout),
      threads_(threads),
      cutter_(layout, writer.max_block_weight()),
      rows_(layout.size()) {}

// Up to two blocks' worth wait, so that the last of them can be split evenly.
void RunBuilder::add(const Rows& rows, RowRange range) {
  while (range.size() != 0) {
    if (rows_.empty()) {
      for (CutBlock& block : cutter_.cut_most(rows, range, threads_))
        range.begin += write(std::move(block));
    }
    const std::size_t end = cutter_.fit(rows, range);
    const std::size_t waiting = rows_.size();
    rows_.append(rows, RowRange{range.begin, end});
    if (cutter_.fullness(rows_, {0, rows_.size()}) + cutter_.fullness(rows, {end, range.end}) < 2) {
      range.begin = end;
      continue;
    }
    const std::size_t written = write(cutter_.cut_start(rows_, rows_.all()));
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
  if (!rows_.empty() && cutter_.fullness(rows_, rows_.all()) < 0.5) return false;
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
  if (levels_.empty() && !rows_.empty() && cutter_.fit(rows_, rows_.all()) == rows_.size()) {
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

std::size_t RunBuilder::write(CutBlock block) {
  push({{writer_.put(block.head, block.payload), 0, block.extent}, std::move(block.key)});
  writer_.checkpoint();
  return block.extent.rows;
}

void RunBuilder::flush_rows(bool evenly) {
  for (CutBlock& block : cutter_.cut_rest(rows_, rows_.all(), evenly)) write(std::move(block));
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
