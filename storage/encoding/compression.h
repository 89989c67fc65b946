// zstd, and a cache of what it has decompressed.
#pragma once

#include <memory>
#include <optional>

#include "storage/system/bytes.h"

namespace stemdb::storage {

/// Fewer bytes are not worth the time that decompressing takes.
inline constexpr std::size_t min_compressed = 256;
/// More are never compressed as one.
inline constexpr std::size_t max_compressed = std::size_t{1} << 20;

/// zstd's levels. Codes gain little from a higher one, and text in short pieces gains a tenth.
enum class Level { for_codes = 3, for_text = 7 };

/// Empty unless it takes at most `most` bytes.
std::optional<Bytes> compressed(ByteView bytes, std::size_t most, Level level);

/// The original bytes, followed by strip_overrun zeros. `bytes` have been verified against `sum`.
/// The process keeps up to 64 MB of results, for all stores and threads. Throws damaged.
std::shared_ptr<const Bytes> decompressed(ByteView bytes, std::uint64_t sum);

}  // namespace stemdb::storage
