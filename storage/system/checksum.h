// XXH3, on the widest instructions that the CPU has. Every build gives the same sums.
#pragma once

#include <cstdint>

#include "storage/system/bytes.h"

namespace stemdb::storage {

std::uint64_t checksum(ByteView bytes);

}  // namespace stemdb::storage
