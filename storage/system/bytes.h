// Raw bytes, typed views of them, and their checksum.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stemdb/error.h"

namespace stemdb::storage {

static_assert(std::endian::native == std::endian::little && sizeof(void*) == 8);

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

template <class Values>
ByteView bytes_of(const Values& values) {
  return {reinterpret_cast<const std::uint8_t*>(std::data(values)),
          std::size(values) * sizeof(*std::data(values))};
}

template <class T>
ByteView bytes_of_one(const T& value) {
  return bytes_of(std::span{&value, 1});
}

/// `bytes` must be aligned for T.
template <class T>
std::span<const T> view_as(ByteView bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

inline std::string_view text_of(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline void append(Bytes& out, ByteView bytes) {
  out.insert(out.end(), bytes.begin(), bytes.end());
}

constexpr std::size_t divide_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit;
}

constexpr std::size_t padded(std::size_t size) { return divide_up(size, 8) * 8; }

inline constexpr std::string_view damage_prefix = "the store is damaged: ";

inline std::string damage_message(std::string_view cause) {
  return std::string{damage_prefix} + std::string{cause};
}

[[noreturn]] inline void throw_damaged(std::string_view cause) {
  throw Error(ErrorCode::damaged, damage_message(cause));
}

/// Runs `step`, and returns false if it meets damage.
template <class Step>
bool unless_damaged(const Step& step) {
  try {
    step();
    return true;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::damaged) throw;
    return false;
  }
}

/// For what must hold of any intact store.
inline void expect(bool intact, const char* cause) {
  if (!intact) throw_damaged(cause);
}

/// XXH3, on the widest instructions that the CPU has. Every build gives the same sums.
std::uint64_t checksum(ByteView bytes);

}  // namespace stemdb::storage
