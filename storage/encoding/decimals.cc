// Reals that are written with few digits: an integer, divided by 10^exponent.
#include <array>
#include <cmath>
#include <functional>

#include "storage/encoding/encoding.h"

namespace stemdb::storage {
namespace decimals {
namespace {

constexpr std::array<double, max_exponent + 1> powers_of_ten{1e0, 1e1, 1e2, 1e3, 1e4,
                                                             1e5, 1e6, 1e7, 1e8, 1e9};

// Below this, rounding moves a decimal by less than 2^-12 of its last digit, which Grid allows for.
constexpr double max_decimal = 0x1p40;

bool same_bits(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

bool to_decimal(double value, unsigned exponent, std::int64_t& digits) {
  const double scaled = value * powers_of_ten[exponent];
  if (!(std::abs(scaled) < max_decimal)) return false;
  digits = static_cast<std::int64_t>(scaled + std::copysign(0.5, scaled));
  return same_bits(static_cast<double>(digits) / powers_of_ten[exponent], value);
}

// Without a branch or a conversion, so that SSE2 can do it. Adding the offset rounds a number to a
// whole one, and leaves that in the low bits.
template <class Keep>
bool are_whole(std::span<const double> values, Keep keep) {
  constexpr double offset = 0x1.8p52;
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  std::uint64_t changed = 0;
  std::uint64_t magnitudes = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double raised = values[i] + offset;
    changed |= bits(raised - offset) ^ bits(values[i]);
    magnitudes |= bits(std::abs(values[i]) + offset) ^ bits(offset);
    keep(i, static_cast<std::int64_t>(bits(raised) - bits(offset)));
  }
  return changed == 0 && magnitudes < static_cast<std::uint64_t>(max_decimal);
}

// Calls keep(i, digits) for each value, at the lowest exponent at which all are exact, and perhaps
// at lower ones before.
template <class Keep>
std::optional<std::uint8_t> find_digits(std::span<const double> values, Keep keep) {
  std::int64_t first = 0;
  if (values.empty() || (to_decimal(values[0], 0, first) && are_whole(values, keep))) return 0;
  for (std::uint8_t exponent = 1; exponent <= max_exponent; ++exponent) {
    std::size_t i = 0;
    for (std::int64_t digits = 0; i < values.size() && to_decimal(values[i], exponent, digits); ++i)
      keep(i, digits);
    if (i == values.size()) return exponent;
  }
  return std::nullopt;
}

std::optional<std::uint8_t> encode(std::span<const double> values,
                                   std::vector<std::int64_t>& integers) {
  integers.resize(values.size());
  return find_digits(
      values, [out = integers.data()](std::size_t i, std::int64_t digits) { out[i] = digits; });
}

void decode(std::span<const std::int64_t> integers, unsigned exponent, double* __restrict out,
            std::size_t stride) {
  const auto write = [&](auto convert) {
    for (std::size_t i = 0; i < integers.size(); ++i)
      out[i * stride] = convert(static_cast<double>(integers[i]));
  };
  if (exponent == 0) return write(std::identity{});
  write([power = powers_of_ten[exponent]](double digits) { return digits / power; });
}

std::optional<Grid> grid(const StripHeader& header) {
  if (header.width > 2 && header.bits == 0) return std::nullopt;
  const double power = powers_of_ten[header.exponent];
  return Grid{static_cast<double>(header.base) / power,
              static_cast<double>(header.step << header.shift()) / power,
              header.shift() == 0 ? 0.0 : 1.0};
}

}  // namespace
}  // namespace decimals

extern const RealEncoding decimals_encoding{EncodingId::decimals, decimals::encode,
                                            decimals::decode, decimals::grid};

std::optional<std::uint8_t> decimal_exponent(std::span<const double> values) {
  return decimals::find_digits(values, [](std::size_t /*i*/, std::int64_t /*digits*/) {});
}

double decimal_of(double digits, unsigned exponent) {
  return digits / decimals::powers_of_ten[exponent];
}

}  // namespace stemdb::storage
