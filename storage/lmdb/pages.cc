#include "storage/lmdb/pages.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "storage/system/bisect.h"

namespace stemdb::storage {
namespace {

constexpr std::uint32_t header_magic = 0xBEEFC0DE;
constexpr std::size_t file_header_size = 152;
constexpr std::size_t main_root_offset = 128;

// A page starts with its number, its kind at 10, and at 12 and 14 the bounds of its free space.
constexpr std::uint16_t branch_page = 1;
constexpr std::uint16_t leaf_page = 2;
constexpr std::uint16_t overflow_page = 4;

// A node starts with its value's size or its child's number, its flags at 4 and its key's size
// at 6.
constexpr std::size_t node_header_size = 8;
constexpr std::size_t key_size = 8;
constexpr std::uint16_t overflow_node = 1;

constexpr const char* malformed_page = "an LMDB page is malformed";
constexpr const char* past_the_end = "the file is truncated, or a page number is wrong";

bool starts(ByteView start, std::uint64_t number, std::uint16_t kind) {
  return load_at<std::uint64_t>(start, 0) == number && load_at<std::uint16_t>(start, 10) == kind;
}

// Of no size if there is no such key.
Placed place_of(ByteView file, const FileHeader& header, std::uint64_t key) {
  std::uint64_t number = header.main_root;
  for (int depth = 0; depth < max_tree_depth && number != no_page; ++depth) {
    const TreePage page{file, header.page_size, number};
    const std::size_t index = page.search(key);
    if (!page.is_branch())
      return __builtin_bswap64(page.key(index)) == key ? page.value(index) : Placed{};
    number = page.child(index);
  }
  return {};
}

}  // namespace

std::optional<FileHeader> read_file_header(ByteView file, std::uint64_t offset) {
  constexpr std::uint16_t tree_flags = 0x7E;
  constexpr std::uint16_t integer_keys = 0x08;
  if (offset + file_header_size > file.size()) return {};
  const ByteView bytes = file.subspan(offset, file_header_size);
  if (load_at<std::uint32_t>(bytes, 16) != header_magic) return {};
  return FileHeader{load_at<std::uint32_t>(bytes, 40),
                    load_at<std::uint64_t>(bytes, 80),
                    load_at<std::uint64_t>(bytes, main_root_offset),
                    load_at<std::uint64_t>(bytes, 136),
                    load_at<std::uint64_t>(bytes, 144),
                    (load_at<std::uint16_t>(bytes, 44) & tree_flags) == integer_keys &&
                        load_at<std::uint16_t>(bytes, 92) == 0,
                    load_at<std::uint16_t>(bytes, 46),
                    load_at<std::uint16_t>(bytes, 94),
                    load_at<std::uint64_t>(bytes, 96) + load_at<std::uint64_t>(bytes, 104) +
                        load_at<std::uint64_t>(bytes, 112)};
}

void disown_failed_commit(const File& file, std::uint64_t page_size, std::uint64_t transaction) {
  const std::uint64_t offset = transaction % 2 * page_size;
  std::array<std::uint8_t, file_header_size> bytes{};
  const auto header = file.read(offset, bytes) ? read_file_header(bytes, 0) : std::nullopt;
  if (!header || header->transaction == transaction) return;
  // The disk is failing, so this is only an attempt. The caller reports the first failure.
  if (pwrite(file.descriptor(), &no_page, sizeof no_page,
             static_cast<off_t>(offset + main_root_offset)) > 0) {
    fdatasync(file.descriptor());
  }
}

std::uint64_t overflow_pages(ByteView start, std::uint64_t number) {
  return starts(start, number, overflow_page) ? load_at<std::uint32_t>(start, 12) : 0;
}

TreePage::TreePage(ByteView file, std::uint64_t page_size, std::uint64_t number)
    : number_(number), file_pages_(file.size() >> std::countr_zero(page_size)) {
  expect(number < file_pages_, past_the_end);
  bytes_ = file.subspan(number * page_size, page_size);
  is_branch_ = starts(bytes_, number, branch_page);
  const std::size_t lower = load_at<std::uint16_t>(bytes_, 12);
  const std::size_t upper = load_at<std::uint16_t>(bytes_, 14);
  expect((is_branch() || starts_leaf(bytes_, number)) && lower > page_header_size &&
             lower % 2 == 0 && lower <= upper && upper < page_size,
         malformed_page);
  size_ = (lower - page_header_size) / 2;
}

bool TreePage::starts_leaf(ByteView start, std::uint64_t number) {
  return starts(start, number, leaf_page);
}

std::size_t TreePage::node(std::size_t index) const {
  const std::size_t offset = load_at<std::uint16_t>(bytes_, page_header_size + 2 * index);
  const std::size_t key_bytes = load_at<std::uint16_t>(bytes_, offset + 6);
  expect(offset >= load_at<std::uint16_t>(bytes_, 14) && offset % 2 == 0 &&
             (key_bytes == key_size || (key_bytes == 0 && index == 0 && is_branch())),
         malformed_page);
  return offset;
}

std::uint64_t TreePage::key(std::size_t index) const {
  return load_at<std::uint64_t>(bytes_, node(index) + node_header_size);
}

std::uint64_t TreePage::child(std::size_t index) const {
  return load_at<std::uint64_t>(bytes_, node(index)) & 0xFFFF'FFFF'FFFF;
}

Placed TreePage::value(std::size_t index) const {
  const std::size_t at = node(index);
  const std::size_t start = at + node_header_size + key_size;
  const std::uint64_t size = load_at<std::uint32_t>(bytes_, at);
  const auto flags = load_at<std::uint16_t>(bytes_, at + 4);
  if (flags != overflow_node) {
    expect(flags == 0 && start + size <= bytes_.size(), malformed_page);
    return {number_ * bytes_.size() + start, size};
  }
  const auto first = load_at<std::uint64_t>(bytes_, start);
  expect(first < file_pages_ && page_header_size + size <= (file_pages_ - first) * bytes_.size(),
         past_the_end);
  return {first * bytes_.size() + page_header_size, size, true};
}

bool TreePage::is_packed() const {
  std::vector<std::pair<std::size_t, std::size_t>> nodes;  // Where each starts, and its size.
  for (std::size_t index = 0; index < size_; ++index) {
    const std::size_t at = node(index);
    std::size_t size = node_header_size + load_at<std::uint16_t>(bytes_, at + 6);
    if (!is_branch_) {
      const bool overflows = load_at<std::uint16_t>(bytes_, at + 4) == overflow_node;
      size += overflows ? sizeof number_ : load_at<std::uint32_t>(bytes_, at);
    }
    nodes.emplace_back(at, size + size % 2);
  }
  std::ranges::sort(nodes);
  std::size_t next = load_at<std::uint16_t>(bytes_, 14);
  for (const auto& [at, size] : nodes) {
    if (at != next) return false;
    next += size;
  }
  return next == bytes_.size();
}

// What it passes by need only lie within the page: the caller examines the node that it finds.
std::size_t TreePage::search(std::uint64_t wanted) const {
  const auto key_at = [&](std::size_t index) {
    const std::size_t at = load_at<std::uint16_t>(bytes_, page_header_size + 2 * index);
    return __builtin_bswap64(load_at<std::uint64_t>(bytes_, at + node_header_size));
  };
  // A leaf's keys count up with few gaps, and each probe of a search may miss the cache.
  std::uint64_t guess = is_branch_ || size_ == 0 ? size_ : std::min(wanted - key_at(0), size_ - 1);
  for (int probe = 0; probe < 2 && guess < size_; ++probe) {
    const std::uint64_t own = key_at(guess);
    if (own == wanted) return guess;
    guess += wanted - own;
  }
  return last_where(size_, [&](std::size_t index) { return key_at(index) <= wanted; });
}

ByteView find_value(ByteView file, const FileHeader& header, std::uint64_t key) {
  return place_of(file, header, key).in(file);
}

void expect_own_pages(ByteView file, const FileHeader& header, std::uint64_t key) {
  const Placed value = place_of(file, header, key);
  if (!value.overflows) return;
  const std::uint64_t first = value.offset / header.page_size;
  expect(overflow_pages(file.subspan(first * header.page_size), first) ==
             divide_up(page_header_size + value.size, header.page_size),
         malformed_page);
}

}  // namespace stemdb::storage
