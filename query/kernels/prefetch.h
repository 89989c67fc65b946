// Fetching memory ahead of its use.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stemdb::query {

/// `address` need not be that of any object. Always inlined, so that code for other CPUs cannot
/// share it.
[[gnu::always_inline]] inline void prefetch_bytes(std::uintptr_t address, std::size_t size) {
  asm volatile("");  // g++ otherwise finds that a caller has no effect, and drops the call to it.
  for (std::size_t at = 0; at < size; at += 64) {
    __builtin_prefetch(reinterpret_cast<const void*>(address + at));  // NOLINT(*-no-int-to-ptr)
  }
}

inline std::uintptr_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

}  // namespace stemdb::query
