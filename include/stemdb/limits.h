// Input past these limits is refused with ErrorCode::invalid_argument.
#pragma once

#include <cstddef>

namespace stemdb::limits {

inline constexpr std::size_t name_bytes = 255;
inline constexpr std::size_t label_bytes = 4096;
inline constexpr std::size_t labels_per_set = 4096;
inline constexpr std::size_t text_bytes = std::size_t{16} << 20;
inline constexpr std::size_t event_bytes = std::size_t{64} << 20;
inline constexpr std::size_t property_bytes = std::size_t{1} << 20;
inline constexpr std::size_t dimensions = 16384;  ///< Of a vector or bits channel.
inline constexpr std::size_t channels = 1024;     ///< Channels and fields together.
inline constexpr std::size_t steps = 64;          ///< Of a sequence.
inline constexpr std::size_t cue_text_bytes = std::size_t{64} << 10;  ///< Of a term of words.
inline constexpr std::size_t context = 64;  ///< Neighbours on each side that lend their words.
inline constexpr std::size_t groups = std::size_t{1} << 22;  ///< Of a count.

}  // namespace stemdb::limits
