// A Bloom filter of one block's keys, which its branch keeps so that a search can pass over the
// block.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace stemdb::storage {

struct WordFilter {
  /// Ten bits for each key leave about 2% of other keys looking present. A block with more than
  /// this has no filter, since its branch would be too heavy to rewrite.
  static constexpr std::size_t max_keys = 26'000;

  static std::size_t cell_of(std::uint64_t hash, std::size_t cells) {
    return (hash >> 32) * cells >> 32;
  }
  /// A key sets up to four bits, all in one cell.
  static std::uint64_t bits_of(std::uint64_t hash) {
    std::uint64_t bits = 0;
    for (int i = 0; i < 4; ++i) bits |= std::uint64_t{1} << (hash >> (8 + 6 * i) & 63);
    return bits;
  }
  static bool may_have(std::span<const std::uint64_t> cells, std::uint64_t hash) {
    return cells.empty() || (bits_of(hash) & ~cells[cell_of(hash, cells.size())]) == 0;
  }

  bool operator==(const WordFilter&) const = default;

  std::uint32_t fingerprint = 0;       ///< Of the language that made the keys.
  std::vector<std::uint64_t> cells{};  ///< None tell nothing.
};

}  // namespace stemdb::storage
