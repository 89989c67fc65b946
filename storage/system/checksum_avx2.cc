// xxHash picks its instructions from this file's compiler flags.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>

namespace stemdb::storage {

std::uint64_t checksum_avx2(const void* data, std::size_t size) { return XXH3_64bits(data, size); }

}  // namespace stemdb::storage
