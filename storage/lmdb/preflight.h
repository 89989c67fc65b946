// Examines a file before LMDB sees it. LMDB itself would adopt an empty file, leave
// a lock file beside a foreign one, fault on a truncated one, and trust a flipped transaction id.
#pragma once

#include "storage/system/file.h"

namespace stemdb::storage {

/// Throws not_a_store unless the file starts as LMDB's do.
void expect_lmdb_file(const File& file);

/// Also throws damaged unless both headers give one page size that can be.
void expect_page_size(const File& file);

/// Throws not_a_store, unsupported_format or damaged. Nobody may be writing the file.
void preflight(const File& file);

}  // namespace stemdb::storage
