// Some of a block's rows.
#pragma once

#include <array>

#include "storage/encoding/bit_array.h"

namespace stemdb::storage {

inline constexpr std::size_t max_block_rows = 4096;

struct RowRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// Calls visit(i) for each set bit i, from the lowest.
template <class Visit>
void for_each_bit(std::uint64_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<std::size_t>(std::countr_zero(mask)));
}

/// A bit for each row, in chunks of 64 rows. The word of a chunk that is not in `chunks` means
/// nothing.
struct RowMask {
  /// Makes it the first `count` rows, of which there is one at least.
  void set_first(std::size_t count) {
    chunks = first_bits(divide_up(count, 64));
    words.fill(~std::uint64_t{0});
    words[(count - 1) / 64] = first_bits((count - 1) % 64 + 1);
  }

  void add(RowRange range) {
    for (std::size_t row = range.begin; row < range.end; row = (row | 63) + 1) {
      const std::uint64_t chunk = std::uint64_t{1} << row / 64;
      const std::uint64_t own =
          ~std::uint64_t{0} >> (64 - std::min<std::size_t>(range.end - row, 64));
      words[row / 64] = (words[row / 64] & -std::uint64_t{(chunks & chunk) != 0}) | own << row % 64;
      chunks |= chunk;
    }
  }

  /// Keeps of each chunk the rows in kept_of(chunk).
  template <class KeptOf>
  void keep(KeptOf kept_of) {
    std::uint64_t left = 0;
    for_each_bit(chunks, [&](std::size_t chunk) {
      words[chunk] &= kept_of(chunk);
      left |= std::uint64_t{words[chunk] != 0} << chunk;
    });
    chunks = left;
  }

  void remove(const RowMask& other) {
    keep([&](std::size_t chunk) {
      return (other.chunks >> chunk & 1) == 0 ? UINT64_MAX : ~other.words[chunk];
    });
  }

  /// Asks `passes` of each row, in order.
  template <class Passes>
  void keep_if(Passes passes) {
    keep([&](std::size_t chunk) {
      std::uint64_t kept = 0;
      for_each_bit(words[chunk],
                   [&](std::size_t i) { kept |= std::uint64_t{passes(chunk * 64 + i)} << i; });
      return kept;
    });
  }

  [[nodiscard]] std::size_t size() const {
    std::size_t count = 0;
    for_each_bit(chunks, [&](std::size_t chunk) { count += std::popcount(words[chunk]); });
    return count;
  }

  [[nodiscard]] bool has(std::size_t row) const {
    return (chunks >> row / 64 & words[row / 64] >> row % 64 & 1) != 0;
  }
  /// The first from `row` on, or else max_block_rows.
  [[nodiscard]] std::size_t next(std::size_t row) const {
    if (row >= max_block_rows) return max_block_rows;
    const std::uint64_t later = chunks >> row / 64;
    if (const std::uint64_t own = words[row / 64] >> row % 64; (later & 1) != 0 && own != 0)
      return row + std::countr_zero(own);
    if (later >> 1 == 0) return max_block_rows;
    const std::size_t chunk = row / 64 + 1 + std::countr_zero(later >> 1);
    return chunk * 64 + std::countr_zero(words[chunk]);
  }

  /// Calls visit(range) for ranges that cover its rows, in order, with more than `gap` between
  /// them.
  template <class Visit>
  void for_each_range(std::size_t gap, Visit visit) const {
    for_each_range({0, max_block_rows}, gap, visit);
  }
  /// The same, for the ranges that start in `starts`.
  template <class Visit>
  void for_each_range(RowRange starts, std::size_t gap, Visit visit) const {
    for (std::size_t begin = next(starts.begin); begin < starts.end;) {
      std::size_t end = begin;
      std::size_t following = begin;
      while (following != max_block_rows && following <= end + gap) {
        end = following + std::countr_one(words[following / 64] >> following % 64);
        following = next(end);
      }
      visit(RowRange{begin, end});
      begin = following;
    }
  }

  std::uint64_t chunks = 0;  ///< Those with any row.
  std::array<std::uint64_t, max_block_rows / 64> words{};
};

}  // namespace stemdb::storage
