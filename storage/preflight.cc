#include "storage/preflight.h"

#include <fmt/core.h>

#include <array>
#include <cstring>

#include "storage/seal.h"

namespace stemdb::storage {
namespace {

// The layout of LMDB 0.9 on 64-bit machines.
constexpr std::uint32_t lmdb_magic = 0xBEEFC0DE;
constexpr std::uint64_t no_page = ~std::uint64_t{0};
constexpr std::size_t page_header_size = 16;
constexpr std::size_t node_header_size = 8;
constexpr std::uint16_t branch_page = 1;
constexpr std::uint16_t leaf_page = 2;
constexpr std::uint16_t overflow_node = 1;
constexpr int max_depth = 32;

// More than one transaction can allocate and leave unwritten.
constexpr std::uint64_t max_unwritten_bytes = std::uint64_t{1} << 30;

template <class T>
T load(ByteView bytes, std::size_t offset) {
  expect(offset + sizeof(T) <= bytes.size(), "an LMDB page is malformed");
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

struct Meta {
  std::uint64_t page_size;
  std::uint64_t free_root;
  std::uint64_t main_root;
  std::uint64_t last_page;
  std::uint64_t transaction;
};

std::optional<Meta> read_meta(const File& file, std::uint64_t offset) {
  std::array<std::uint8_t, 152> bytes{};
  if (!file.read(offset, bytes) || load<std::uint32_t>(bytes, 16) != lmdb_magic) return {};
  return Meta{load<std::uint32_t>(bytes, 40), load<std::uint64_t>(bytes, 80),
              load<std::uint64_t>(bytes, 128), load<std::uint64_t>(bytes, 136),
              load<std::uint64_t>(bytes, 144)};
}

class Pages {
 public:
  Pages(const File& file, std::uint64_t page_size)
      : file_(file), page_size_(page_size), count_(file.size() / page_size) {}

  /// The value under the highest key.
  [[nodiscard]] Bytes last_value(std::uint64_t number) const {
    for (int depth = 0; depth < max_depth && number != no_page; ++depth) {
      const Bytes page = read(number);
      const ByteView node = node_at(page, node_count(page) - 1);
      if (!is_branch(page)) return value_of(node);
      number = child_of(node);
    }
    return {};
  }

  /// Throws if the tree reaches past the end of the file.
  void expect_whole(std::uint64_t number, int depth = 0) {
    if (number == no_page) return;
    expect(depth < max_depth && ++visited_ <= count_, "LMDB's pages form a loop");
    const Bytes page = read(number);
    for (std::size_t i = 0; i < node_count(page); ++i) {
      const ByteView node = node_at(page, i);
      if (is_branch(page)) {
        expect_whole(child_of(node), depth + 1);
      } else if (overflows(node)) {
        expect_within(first_overflow_page(node), page_header_size + value_size(node));
      }
    }
  }

 private:
  static bool is_branch(ByteView page) { return load<std::uint16_t>(page, 10) == branch_page; }
  static std::size_t node_count(ByteView page) {
    return (load<std::uint16_t>(page, 12) - page_header_size) / 2;
  }
  static ByteView node_at(ByteView page, std::size_t index) {
    const std::size_t offset = load<std::uint16_t>(page, page_header_size + 2 * index);
    expect(offset < page.size(), "an LMDB page is malformed");
    return page.subspan(offset);
  }
  static std::uint64_t child_of(ByteView node) {
    return load<std::uint64_t>(node, 0) & 0xFFFF'FFFF'FFFF;
  }
  static bool overflows(ByteView node) { return load<std::uint16_t>(node, 4) == overflow_node; }
  static std::size_t value_size(ByteView node) { return load<std::uint32_t>(node, 0); }
  static std::size_t value_offset(ByteView node) {
    return node_header_size + load<std::uint16_t>(node, 6);
  }
  static std::uint64_t first_overflow_page(ByteView node) {
    return load<std::uint64_t>(node, value_offset(node));
  }

  void expect_within(std::uint64_t first, std::uint64_t size) const {
    expect(first < count_ && divide_up(size, page_size_) <= count_ - first,
           "the file is truncated");
  }

  [[nodiscard]] Bytes read(std::uint64_t number, std::size_t offset, std::size_t size) const {
    expect_within(number, offset + size);
    Bytes bytes(size);
    expect(file_.read(number * page_size_ + offset, bytes), "the file is truncated");
    return bytes;
  }

  [[nodiscard]] Bytes read(std::uint64_t number) const {
    Bytes page = read(number, 0, page_size_);
    expect((is_branch(page) || load<std::uint16_t>(page, 10) == leaf_page) &&
               node_count(page) > 0 && node_count(page) < page_size_,
           "an LMDB page is malformed");
    return page;
  }

  [[nodiscard]] Bytes value_of(ByteView node) const {
    if (overflows(node)) return read(first_overflow_page(node), page_header_size, value_size(node));
    expect(value_offset(node) + value_size(node) <= node.size(), "an LMDB page is malformed");
    const ByteView value = node.subspan(value_offset(node), value_size(node));
    return {value.begin(), value.end()};
  }

  const File& file_;
  std::uint64_t page_size_;
  std::uint64_t count_;
  std::uint64_t visited_ = 0;
};

// The older snapshot is of no use to a reader, so damage to it does not count.
std::uint64_t stamp_or_zero(const Pages& pages, const Meta& meta) {
  try {
    const Bytes value = pages.last_value(meta.main_root);
    return decode_seal(value).value_or(Seal{}).stamp;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::damaged) throw;
    return 0;
  }
}

}  // namespace

void expect_lmdb_file(const File& file) {
  if (read_meta(file, 0)) return;
  throw Error(ErrorCode::not_a_store,
              fmt::format("'{}' is not a stemdb store: {}", file.path().string(),
                          file.size() == 0 ? "the file is empty" : "it lacks a store's header"));
}

void preflight(const File& file) {
  expect_lmdb_file(file);
  Meta newer = *read_meta(file, 0);
  const std::uint64_t page_size = newer.page_size;
  expect(std::has_single_bit(page_size) && page_size >= 512 && page_size <= 65536,
         "its page size is impossible");
  expect(file.size() >= 2 * page_size, "the file is truncated");
  const auto second = read_meta(file, page_size);
  expect(second && second->page_size == page_size, "its second header is unreadable");
  Meta older = *second;
  if (older.transaction > newer.transaction) std::swap(older, newer);

  Pages pages{file, page_size};
  // A healthy file may lack pages that one transaction both allocated and freed.
  if (newer.last_page >= file.size() / page_size) {
    pages.expect_whole(newer.main_root);
    pages.expect_whole(newer.free_root);
    expect(newer.last_page < (file.size() + max_unwritten_bytes) / page_size,
           "its header gives an impossible size");
  }

  const Bytes value = pages.last_value(newer.main_root);
  const auto seal = decode_seal(value);
  const std::uint64_t older_stamp = stamp_or_zero(pages, older);
  if (!seal && older_stamp == 0) {
    throw Error(ErrorCode::not_a_store,
                fmt::format("'{}' is not a stemdb store: it is an LMDB file with no intact root",
                            file.path().string()));
  }
  expect(seal.has_value(), "its root record fails its checksum");
  expect(seal->stamp == newer.transaction && older_stamp <= seal->stamp,
         "its header points to the wrong commit");
}

}  // namespace stemdb::storage
