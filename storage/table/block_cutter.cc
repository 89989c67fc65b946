#include "storage/table/block_cutter.h"

#include <cmath>
#include <future>
#include <iterator>

namespace stemdb::storage {
namespace {

// LMDB gives a large value whole pages, of this size on most machines, after a header.
constexpr double lmdb_page = 4096;
constexpr double lmdb_overhead = 32;

// How often a block tries every choice of order and compression, and at what change in its size.
constexpr std::size_t blocks_per_survey = 24;
constexpr double surprising_change = 0.2;

// Fewer blocks are not worth a thread.
constexpr double least_share = 8;

// The most of `rows` that leave little of their last page empty.
std::size_t rows_to_fill_pages(std::size_t rows, double bytes_per_row) {
  const double pages = static_cast<double>(rows) * bytes_per_row / lmdb_page;
  if (pages < 1 || std::ceil(pages) - pages < pages / 12) return rows;
  return std::max<std::size_t>(static_cast<double>(rows) * std::floor(pages) / pages * 0.98, 1);
}

}  // namespace

std::size_t BlockCutter::fit(const Rows& rows, RowRange range) const {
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
CutBlock BlockCutter::cut(const Rows& rows, RowRange range, bool may_leave_rows) {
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
    return {{block.head().begin(), block.head().end()},
            {block.payload().begin(), block.payload().end()},
            rows.extent(taken),
            block.key()};
  }
}

std::vector<CutBlock> BlockCutter::cut_rest(const Rows& rows, RowRange range, bool evenly) {
  std::vector<CutBlock> made;
  for (; range.size() != 0; range.begin += made.back().extent.rows) {
    const auto blocks = static_cast<std::size_t>(std::ceil(fullness(rows, range)));
    const std::size_t share = evenly ? divide_up(range.size(), blocks) : range.size();
    const std::size_t end = fit(rows, {range.begin, range.begin + share});
    made.push_back(cut(rows, {range.begin, end}, !evenly && end != range.end));
  }
  return made;
}

std::vector<CutBlock> BlockCutter::cut_most(const Rows& rows, RowRange range, std::size_t threads) {
  std::vector<CutBlock> made;
  threads = std::min(
      {threads, range.size() / 2, static_cast<std::size_t>(fullness(rows, range) / least_share)});
  if (threads < 2) {
    for (; fullness(rows, range) >= 2; range.begin += made.back().extent.rows)
      made.push_back(cut_start(rows, range));
    return made;
  }
  // The first rows go to another thread, which must cut them all.
  const RowRange first{range.begin, range.begin + range.size() * (threads / 2) / threads};
  auto others = std::async([&rows, first, threads, cutter = *this]() mutable {
    std::vector<CutBlock> blocks = cutter.cut_most(rows, first, threads / 2);
    RowRange rest = first;
    for (const CutBlock& block : blocks) rest.begin += block.extent.rows;
    std::ranges::move(cutter.cut_rest(rows, rest, true), std::back_inserter(blocks));
    return blocks;
  });
  std::vector<CutBlock> own = cut_most(rows, {first.end, range.end}, threads - threads / 2);
  made = others.get();
  std::ranges::move(own, std::back_inserter(made));
  return made;
}

}  // namespace stemdb::storage
