// Checks the structure under the records, which has no checksums: LMDB's two trees and its list of
// unused pages. A write that trusted a damaged one could overwrite intact records.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "storage/lmdb/pages.h"

namespace stemdb::storage {

using ValueVisitor = std::function<void(std::uint64_t key, Placed value)>;

/// Returns each cause of damage once, and reads past it. With a visitor it also reads the first
/// page of each large record, and visits the records that it reaches. The commit must be one whose
/// pages no writer can reuse meanwhile.
std::vector<std::string> audit_pages(ByteView file, const FileHeader& header,
                                     const ValueVisitor& visit = {});

/// Throws damaged for the first cause that audit_pages finds.
void expect_sound_pages(ByteView file, const FileHeader& header);

}  // namespace stemdb::storage
