#include "storage/preflight.h"

#include <fmt/core.h>

#include "storage/page_audit.h"
#include "storage/seal.h"

namespace stemdb::storage {
namespace {

// The older snapshot is of no use to a reader, so damage to it does not count.
std::uint64_t stamp_or_zero(const File& file, const FileHeader& header) {
  std::uint64_t stamp = 0;
  unless_damaged([&] {
    const Bytes value = read_last_value(file, header);
    stamp = decode_seal(value).value_or(Seal{}).stamp;
  });
  return stamp;
}

}  // namespace

void expect_lmdb_file(const File& file) {
  if (read_file_header(file, 0)) return;
  throw Error(ErrorCode::not_a_store,
              fmt::format("'{}' is not a stemdb store: {}", file.path().string(),
                          file.size() == 0 ? "the file is empty" : "it lacks a store's header"));
}

void preflight(const File& file) {
  expect_lmdb_file(file);
  FileHeader newer = read_file_header(file, 0).value_or(FileHeader{});
  const std::uint64_t page_size = newer.page_size;
  expect(is_page_size(page_size), "its page size is impossible");
  expect(file.size() >= 2 * page_size, "the file is truncated");
  FileHeader older = read_file_header(file, page_size).value_or(FileHeader{});
  expect(older.page_size == page_size, "its second header is unreadable");
  if (older.transaction > newer.transaction) std::swap(older, newer);

  // A healthy file may lack pages that one transaction both allocated and freed.
  if (newer.last_page >= file.size() / page_size) expect_sound_pages(file, newer);

  const Bytes value = read_last_value(file, newer);
  const auto seal = decode_seal(value);
  const std::uint64_t older_stamp = stamp_or_zero(file, older);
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
