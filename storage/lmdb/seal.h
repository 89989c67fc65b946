// The value under LMDB's highest key, from which every other record is reached and verified.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "storage/system/bytes.h"

namespace stemdb::storage {

/// What this release writes. It reads every version up to it.
inline constexpr std::uint32_t format_version = 2;
inline constexpr std::uint64_t seal_key = std::numeric_limits<std::uint64_t>::max();

struct Seal {
  std::uint64_t stamp = 0;     ///< The LMDB transaction that wrote it.
  std::uint64_t next_key = 1;  ///< Records from this key up are staged, and not part of the store.
  ByteView root{};
  std::uint32_t version = format_version;
};

Bytes encode_seal(const Seal& seal);

/// Empty unless `value` is an intact seal. Throws unsupported_format for a later version.
std::optional<Seal> decode_seal(ByteView value);

}  // namespace stemdb::storage
