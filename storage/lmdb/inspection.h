// Checks the structure under the records, which has no checksums: LMDB's headers, its two trees and
// its list of unused pages. A write that trusted a damaged one could overwrite intact records.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "storage/lmdb/pages.h"
#include "storage/system/file.h"

namespace stemdb::storage {

using ValueVisitor = std::function<void(std::uint64_t key, Placed value)>;

/// Returns each cause of damage once, and reads past it. With a visitor it also reads the first
/// page of each large record, and visits the records that it reaches. The commit must be one whose
/// pages no writer can reuse meanwhile.
std::vector<std::string> audit_pages(ByteView file, const FileHeader& header,
                                     const ValueVisitor& visit = {});

/// Throws damaged for the first cause that audit_pages finds.
void expect_sound_pages(ByteView file, const FileHeader& header);

/// Throws not_a_store unless the file starts as LMDB's do.
void expect_lmdb_file(const File& file);

/// Also throws damaged unless both headers give one page size that can be.
void expect_page_size(const File& file);

/// For a file that LMDB has yet to see, and that nobody is writing. LMDB itself would adopt an
/// empty file, leave a lock file beside a foreign one, fault on a truncated one, and trust a
/// flipped transaction id. Throws not_a_store, unsupported_format or damaged.
void preflight(const File& file);

}  // namespace stemdb::storage
