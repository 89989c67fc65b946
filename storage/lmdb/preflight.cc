// Examines a file before LMDB sees it.
#include <fmt/core.h>

#include "storage/lmdb/inspection.h"
#include "storage/lmdb/seal.h"
#include "storage/system/mapping.h"

namespace stemdb::storage {
namespace {

// Through a descriptor of its own, since the file's holds locks.
Mapping map_apart(const File& file) { return Mapping{file.reopened()}; }

FileHeader first_header(ByteView bytes, const File& file) {
  if (const auto header = read_file_header(bytes, 0)) return *header;
  throw Error(ErrorCode::not_a_store,
              fmt::format("'{}' is not a stemdb store: {}", file.path().string(),
                          bytes.empty() ? "the file is empty" : "it lacks a store's header"));
}

// The older, then the newer.
std::pair<FileHeader, FileHeader> both_headers(ByteView bytes, const File& file) {
  const FileHeader first = first_header(bytes, file);
  expect(is_page_size(first.page_size), "its page size is impossible");
  expect(bytes.size() >= 2 * first.page_size, "the file is truncated");
  const FileHeader second = read_file_header(bytes, first.page_size).value_or(FileHeader{});
  expect(second.page_size == first.page_size, "its second header is unreadable");
  return second.transaction > first.transaction ? std::pair{first, second}
                                                : std::pair{second, first};
}

// The older snapshot is of no use to a reader, so damage to it does not count.
std::uint64_t stamp_or_zero(ByteView bytes, const FileHeader& header) {
  std::uint64_t stamp = 0;
  unless_damaged(
      [&] { stamp = decode_seal(find_value(bytes, header, seal_key)).value_or(Seal{}).stamp; });
  return stamp;
}

}  // namespace

void expect_lmdb_file(const File& file) { first_header(map_apart(file).bytes(), file); }

void expect_page_size(const File& file) { both_headers(map_apart(file).bytes(), file); }

void preflight(const File& file) {
  const Mapping mapping = map_apart(file);
  const ByteView bytes = mapping.bytes();
  const auto [older, newer] = both_headers(bytes, file);

  // A healthy file may lack pages that one transaction both allocated and freed.
  if (newer.last_page >= bytes.size() / newer.page_size) expect_sound_pages(bytes, newer);

  const auto seal = decode_seal(find_value(bytes, newer, seal_key));
  const std::uint64_t older_stamp = stamp_or_zero(bytes, older);
  if (!seal && older_stamp == 0) {
    throw Error(ErrorCode::not_a_store,
                fmt::format("'{}' is not a stemdb store: it is an LMDB file with no intact root",
                            file.path().string()));
  }
  if (!seal) throw_damaged("its root record fails its checksum");
  expect(seal->stamp == newer.transaction && older_stamp <= seal->stamp,
         "its header points to the wrong commit");
}

}  // namespace stemdb::storage
