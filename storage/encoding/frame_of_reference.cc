#include "storage/encoding/frame_of_reference.h"

#include <algorithm>
#include <cwchar>
#include <functional>
#include <numeric>

namespace stemdb::storage {
namespace frame_of_reference {
namespace {

// Divides multiples of one divisor by multiplying with its inverse modulo 2^64.
class ExactDivider {
 public:
  explicit ExactDivider(std::uint64_t divisor)
      : shift_(std::countr_zero(divisor)), max_quotient_(~std::uint64_t{0} / divisor) {
    const std::uint64_t odd = divisor >> shift_;
    inverse_ = odd;
    for (int bits = 3; bits < 64; bits *= 2) inverse_ *= 2 - odd * inverse_;
  }

  [[nodiscard]] std::uint64_t divide(std::uint64_t value) const {
    return std::rotr(value * inverse_, shift_);
  }
  [[nodiscard]] bool divides(std::uint64_t value) const { return divide(value) <= max_quotient_; }

 private:
  int shift_;
  std::uint64_t max_quotient_;
  std::uint64_t inverse_;
};

std::uint64_t above(std::int64_t base, std::int64_t value) {
  return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(base);
}

std::uint64_t common_step(std::span<const std::int64_t> values, std::int64_t base,
                          std::uint64_t range) {
  std::uint64_t step = range;
  ExactDivider divider{step};
  for (std::size_t i = 0; i < values.size() && step != 1; ++i) {
    if (divider.divides(above(base, values[i]))) continue;
    step = std::gcd(step, above(base, values[i]));
    divider = ExactDivider{step};
  }
  return step;
}

template <class Code>
void add_codes(std::span<const std::int64_t> values, const StripHeader& header, Bytes& out) {
  const std::size_t offset = out.size();
  out.resize(offset + values.size() * sizeof(Code));
  auto* __restrict codes = reinterpret_cast<Code*>(out.data() + offset);
  const ExactDivider divider{header.step};
  const std::int64_t base = header.base;
  for (std::size_t i = 0; i < values.size(); ++i)
    codes[i] = static_cast<Code>(divider.divide(above(base, values[i])));
}

std::size_t find(const Encoded& strip, std::size_t count, std::int64_t value) {
  const StripHeader& header = strip.header;
  const std::uint64_t offset = above(header.base, value);
  if (header.step == 0) return offset == 0 ? 0 : count;
  if (offset % header.step != 0) return count;
  const std::uint64_t code = offset / header.step;
  if (header.width == sizeof(wchar_t) && code <= 0xFFFF'FFFF) {
    // The usual width for ids that arrived out of order, and one that libc searches with SIMD.
    const wchar_t* codes = view_as<wchar_t>(strip.data).data();
    const wchar_t* found = std::wmemchr(codes, static_cast<wchar_t>(code), count);
    return found != nullptr ? found - codes : count;
  }
  std::size_t index = 0;
  while (index < count && fetch(strip, index) != value) ++index;
  return index;
}

}  // namespace

StripHeader analyse(std::span<const std::int64_t> values) {
  std::int64_t low = values.empty() ? 0 : values[0];
  std::int64_t high = low;
  for (const std::int64_t value : values) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  StripHeader header{.base = low};
  if (low == high) return header;
  header.step = common_step(values, low, above(low, high));
  const std::uint64_t max_code = above(low, high) / header.step;
  header.width = std::bit_ceil(divide_up(std::bit_width(max_code), 8));
  if (header.width <= 2) header.max_code = static_cast<std::uint16_t>(max_code);
  return header;
}

void encode(std::span<const std::int64_t> values, const StripHeader& header, Bytes& out) {
  if (header.width == 1) add_codes<std::uint8_t>(values, header, out);
  if (header.width == 2) add_codes<std::uint16_t>(values, header, out);
  if (header.width == 4) add_codes<std::uint32_t>(values, header, out);
  if (header.width == 8) add_codes<std::uint64_t>(values, header, out);
}

[[gnu::flatten]] std::int64_t fetch(const Encoded& strip, std::size_t index) {
  std::int64_t value = 0;
  decode(strip, index, 1, &value, 1, std::identity{});
  return value;
}

}  // namespace frame_of_reference

extern const Encoding<std::int64_t> integers_encoding{
    EncodingId::integers,
    [](auto values, Digits&) { return std::optional{frame_of_reference::analyse(values)}; },
    [](auto values, const Digits&, const StripHeader& header, Bytes& out) {
      frame_of_reference::encode(values, header, out);
    },
    [](const Encoded& strip, auto... place) {
      frame_of_reference::decode(strip, place..., std::identity{});
    },
    frame_of_reference::fetch,
    frame_of_reference::find};

}  // namespace stemdb::storage
