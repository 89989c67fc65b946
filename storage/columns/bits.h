// Bit patterns in a block: a strip of codes for each 16-bit word.
#pragma once

#include "storage/columns/block.h"

namespace stemdb::storage {

constexpr std::size_t words_for(std::size_t bits) { return divide_up(bits, 16); }

constexpr bool bit_at(std::span<const std::uint16_t> words, std::size_t bit) {
  return (words[bit / 16] >> bit % 16 & 1) != 0;
}

}  // namespace stemdb::storage
