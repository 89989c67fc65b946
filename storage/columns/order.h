// Sorting by integers, in time linear in their number.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "storage/encoding/bit_array.h"

namespace stemdb::storage {

/// Indexes of rows, or of anything else.
using Order = std::vector<std::uint32_t>;

inline Order order_as_given(std::size_t count) {
  Order order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

/// By keys[index]. Equals keep their order.
template <class Keys>
void sort_by_keys(const Keys& keys, Order& order) {
  const auto precedes = [&](std::uint32_t a, std::uint32_t b) { return keys[a] < keys[b]; };
  if (std::is_sorted(order.begin(), order.end(), precedes)) return;
  if (order.size() < 64) return std::stable_sort(order.begin(), order.end(), precedes);

  auto least = keys[order[0]];
  auto greatest = least;
  for (const std::uint32_t index : order) {
    least = std::min(least, keys[index]);
    greatest = std::max(greatest, keys[index]);
  }
  const auto above_least = [&](std::uint32_t index) {
    return static_cast<std::uint64_t>(keys[index]) - static_cast<std::uint64_t>(least);
  };
  Order sorted(order.size(), UINT32_MAX);
  // Keys that count up without a gap, as ids often do, give each its place.
  if (static_cast<std::uint64_t>(greatest) - static_cast<std::uint64_t>(least) ==
      order.size() - 1) {
    for (const std::uint32_t index : order) sorted[above_least(index)] = index;
    if (std::ranges::count(sorted, UINT32_MAX) == 0) return order.swap(sorted);
  }

  std::uint64_t used = 0;
  for (const std::uint32_t index : order) used |= above_least(index);
  const unsigned lowest = std::countr_zero(used);
  const unsigned bits = bits_in(used) - lowest;
  const unsigned digit = divide_up(bits, divide_up(bits, std::min(bits_in(order.size()), 13U)));

  Order places;
  for (unsigned shift = lowest; shift < lowest + bits; shift += digit) {
    const auto digit_of = [&, shift, mask = first_bits(digit)](std::uint32_t index) {
      return above_least(index) >> shift & mask;
    };
    places.assign(std::size_t{1} << digit, 0);
    for (const std::uint32_t index : order) ++places[digit_of(index)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const std::uint32_t index : order) sorted[places[digit_of(index)]++] = index;
    order.swap(sorted);
  }
}

}  // namespace stemdb::storage
