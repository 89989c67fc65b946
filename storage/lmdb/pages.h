// The pages of an LMDB 0.9 file on a 64-bit machine, read in place with every bound checked. LMDB
// itself trusts its pages, and faults on damaged ones. A `file` is a view of the whole file.
#pragma once

#include <cstring>
#include <limits>
#include <optional>

#include "storage/system/bytes.h"
#include "storage/system/file.h"

namespace stemdb::storage {

inline constexpr std::uint64_t no_page = std::numeric_limits<std::uint64_t>::max();
inline constexpr std::size_t page_header_size = 16;
inline constexpr int max_tree_depth = 32;

template <class T>
T load_at(ByteView bytes, std::size_t offset) {
  expect(offset + sizeof(T) <= bytes.size(), "an LMDB page is malformed");
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

constexpr bool is_page_size(std::uint64_t size) {
  return std::has_single_bit(size) && size >= 512 && size <= 65536;
}

/// Pages 0 and 1 each describe a commit. Transaction n writes page n % 2.
struct FileHeader {
  std::uint64_t page_size = 0;
  std::uint64_t free_root = no_page;  ///< Of the tree that lists the unused pages.
  std::uint64_t main_root = no_page;
  std::uint64_t last_page = 0;
  std::uint64_t transaction = 0;
  bool usual_flags = true;
  int free_depth = 0;  ///< How many levels each tree has.
  int main_depth = 0;
  std::uint64_t main_pages = 0;  ///< That the main tree and its values take.
};

/// Empty unless one starts at `offset`.
std::optional<FileHeader> read_file_header(ByteView file, std::uint64_t offset);

/// When LMDB fails to write a header it restores the old transaction id but leaves the new root,
/// which is just how a damaged id looks. This removes that root. The caller is the writer.
void disown_failed_commit(const File& file, std::uint64_t page_size, std::uint64_t transaction);

/// Where a value lies in the file.
struct Placed {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  bool overflows = false;  ///< It has pages of its own.

  [[nodiscard]] ByteView in(ByteView file) const { return file.subspan(offset, size); }
};

/// How many pages a value has, if `start` is the header of its first, and otherwise 0.
std::uint64_t overflow_pages(ByteView start, std::uint64_t number);

/// A branch or a leaf. Every call throws damaged for what does not fit the page or the file.
class TreePage {
 public:
  TreePage(ByteView file, std::uint64_t page_size, std::uint64_t number);

  /// Whether the header of page `number` is that of a leaf.
  static bool starts_leaf(ByteView start, std::uint64_t number);

  [[nodiscard]] bool is_branch() const { return is_branch_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// In the machine's byte order. A branch's first key means nothing.
  [[nodiscard]] std::uint64_t key(std::size_t index) const;
  [[nodiscard]] std::uint64_t child(std::size_t index) const;
  [[nodiscard]] Placed value(std::size_t index) const;
  /// Whether its nodes fill the space that it says they do, with no gap or overlap.
  [[nodiscard]] bool is_packed() const;
  /// In the main tree, the last index whose key is at most `wanted`, or else 0.
  [[nodiscard]] std::size_t search(std::uint64_t wanted) const;

 private:
  [[nodiscard]] std::size_t node(std::size_t index) const;

  std::uint64_t number_;
  std::uint64_t file_pages_;
  ByteView bytes_;
  bool is_branch_;
  std::size_t size_;
};

/// The value under a key of the commit's main tree. Empty if there is none.
ByteView find_value(ByteView file, const FileHeader& header, std::uint64_t key);

/// LMDB frees the pages that a large value's first one names, and they may be another's. This
/// throws damaged unless they are those of the value under the key, if there is one.
void expect_own_pages(ByteView file, const FileHeader& header, std::uint64_t key);

}  // namespace stemdb::storage
