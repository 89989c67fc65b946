// Chooses the instructions for XXH3.
#include "storage/system/bytes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace stemdb::storage {

std::uint64_t checksum_avx2(const void* data, std::size_t size);
std::uint64_t checksum_avx512(const void* data, std::size_t size);

std::uint64_t checksum(ByteView bytes) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512cd")) {
    return checksum_avx512(bytes.data(), bytes.size());
  }
  if (__builtin_cpu_supports("avx2")) return checksum_avx2(bytes.data(), bytes.size());
#endif
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace stemdb::storage
