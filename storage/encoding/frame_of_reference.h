// Integers as base + step * code, with codes of the fewest whole bytes: 0, 1, 2, 4 or 8. The
// encodings of reals pack their digits or bits in the same way.
#pragma once

#include "storage/encoding/encoding.h"

namespace stemdb::storage::frame_of_reference {

StripHeader analyse(std::span<const std::int64_t> values);
void encode(std::span<const std::int64_t> values, const StripHeader& header, Bytes& out);
/// Encoding::encode, for reals whose analysis has left their integers in `digits`.
inline void encode_digits(std::span<const double> /*values*/, const Digits& digits,
                          const StripHeader& header, Bytes& out) {
  encode(digits, header, out);
}

/// Writes convert(value) for `count` values to `out`, `stride` apart, in a loop made for the width.
template <class T, class Convert>
void decode(const Encoded& strip, std::size_t first, std::size_t count, T* __restrict out,
            std::size_t stride, Convert convert) {
  const auto loop = [&, base = static_cast<std::uint64_t>(strip.header.base),
                     step = strip.header.step](auto code_at) {
    for (std::size_t i = 0; i < count; ++i)
      out[i * stride] = convert(static_cast<std::int64_t>(base + step * code_at(first + i)));
  };
  const auto loop_over = [&]<class Code>(Code /*type*/) {
    loop([codes = view_as<Code>(strip.data).data()](std::size_t i) { return codes[i]; });
  };
  if (strip.header.width == 1) return loop_over(std::uint8_t{});
  if (strip.header.width == 2) return loop_over(std::uint16_t{});
  if (strip.header.width == 4) return loop_over(std::uint32_t{});
  if (strip.header.width == 8) return loop_over(std::uint64_t{});
  loop([](std::size_t /*i*/) { return 0U; });
}

std::int64_t fetch(const Encoded& strip, std::size_t index);

}  // namespace stemdb::storage::frame_of_reference
