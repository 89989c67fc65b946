// Unsigned numbers of one width in bits, end to end, lowest bit first.
#pragma once

#include <cstring>

#include "storage/system/bytes.h"

namespace stemdb::storage {

/// Eight 16-bit numbers in one register of SSE2 or NEON.
using Lanes = std::uint16_t __attribute__((vector_size(16)));
inline constexpr std::size_t lane_count = 8;

inline void store_lanes(Lanes lanes, std::uint16_t* out) { std::memcpy(out, &lanes, sizeof lanes); }

/// The lowest `count` bits, for a count from 0 to 64.
constexpr std::uint64_t first_bits(std::size_t count) {
  return count == 0 ? 0 : ~std::uint64_t{0} >> (64 - count);
}

constexpr unsigned bits_in(std::uint64_t value) { return std::bit_width(value); }

/// A view. It may read past the last number, by up to 16 bytes and whatever groups are asked for.
class BitArray {
 public:
  BitArray() = default;
  BitArray(const std::uint8_t* data, unsigned width) : data_(data), width_(width) {}

  static constexpr std::size_t bytes_for(std::size_t count, unsigned width) {
    return divide_up(count * width, 8);
  }

  /// Appends value_at(i) for each i below `count`. Each must fit the width.
  template <class ValueAt>
  static void write(std::size_t count, unsigned width, Bytes& out, ValueAt value_at) {
    if (width == 0) return;
    const std::size_t end = out.size() + bytes_for(count, width);
    out.resize(end + 8);
    std::uint8_t* next = out.data() + end - bytes_for(count, width);
    std::uint64_t word = 0;
    unsigned filled = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t value = value_at(i);
      word |= value << filled;
      filled += width;
      if (filled < 64) continue;
      std::memcpy(next, &word, 8);
      next += 8;
      filled -= 64;
      word = value >> 1 >> (width - filled - 1);
    }
    std::memcpy(next, &word, 8);
    out.resize(end);
  }

  [[nodiscard]] const std::uint8_t* data() const { return data_; }
  [[nodiscard]] unsigned width() const { return width_; }

  std::uint64_t operator[](std::size_t index) const {
    const std::size_t bit = index * width_;
    const std::uint64_t word = load(data_ + bit / 8) >> bit % 8;
    if (width_ <= 56) return word & ((std::uint64_t{1} << width_) - 1);
    return (word | std::uint64_t{data_[bit / 8 + 8]} << 1 << (63 - bit % 8)) & first_bits(width_);
  }

  /// The numbers from 8 * `group` on, if the width is at most 16. Each half of the register takes
  /// four of them, which two steps move apart.
  [[nodiscard]] Lanes lanes(std::size_t group) const {
    using Halves = std::uint64_t __attribute__((vector_size(16)));
    using Quarters = std::uint32_t __attribute__((vector_size(16)));
    const std::uint8_t* bytes = data_ + group * width_;
    const Halves fours{load(bytes), load(bytes + width_ / 2) >> width_ % 2 * 4};
    const std::uint64_t two = (std::uint64_t{1} << 2 * width_) - 1;
    const auto twos = std::bit_cast<Quarters>((fours & two) | (fours >> 2 * width_ & two) << 32);
    const std::uint32_t one = (1U << width_) - 1;
    return std::bit_cast<Lanes>((twos & one) | (twos >> width_ & one) << 16);
  }

  /// Writes `count` numbers from `first` on.
  void unpack(std::size_t first, std::size_t count, std::uint64_t* __restrict out) const {
    std::size_t i = 0;
    if (width_ <= 16) {
      for (; i < count && (first + i) % lane_count != 0; ++i) out[i] = (*this)[first + i];
      for (; i + lane_count <= count; i += lane_count) {
        const Lanes group = lanes((first + i) / lane_count);
        for (std::size_t lane = 0; lane < lane_count; ++lane) out[i + lane] = group[lane];
      }
    }
    for (; i < count; ++i) out[i] = (*this)[first + i];
  }

 private:
  static std::uint64_t load(const std::uint8_t* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  const std::uint8_t* data_ = nullptr;
  unsigned width_ = 0;
};

}  // namespace stemdb::storage
