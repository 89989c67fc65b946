// Reals that are written with few digits: an integer, divided by 10^exponent.
#include <array>
#include <cmath>

#include "storage/encoding/frame_of_reference.h"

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
  const auto whole = static_cast<double>(digits);
  return same_bits(exponent == 0 ? whole : whole / powers_of_ten[exponent], value);
}

// Takes the lowest exponent at which all values are exact.
std::optional<StripHeader> analyse(std::span<const double> values, Digits& digits) {
  digits.resize(values.size());
  for (std::uint8_t exponent = 0; exponent <= max_exponent; ++exponent) {
    std::size_t i = 0;
    while (i < values.size() && to_decimal(values[i], exponent, digits[i])) ++i;
    if (i < values.size()) continue;
    StripHeader header = frame_of_reference::analyse(digits);
    header.exponent = exponent;
    return header;
  }
  return std::nullopt;
}

void decode(const Encoded& strip, std::size_t first, std::size_t count, double* out,
            std::size_t stride) {
  const auto read = [&](auto convert) {
    frame_of_reference::decode(strip, first, count, out, stride, convert);
  };
  const double power = powers_of_ten[strip.header.exponent];
  if (power == 1) return read([](std::int64_t n) { return static_cast<double>(n); });
  read([power](std::int64_t n) { return static_cast<double>(n) / power; });
}

double fetch(const Encoded& strip, std::size_t index) {
  return static_cast<double>(frame_of_reference::fetch(strip, index)) /
         powers_of_ten[strip.header.exponent];
}

std::optional<Grid> grid(const StripHeader& header) {
  if (header.width > 2) return std::nullopt;
  const double power = powers_of_ten[header.exponent];
  return Grid{static_cast<double>(header.base) / power, static_cast<double>(header.step) / power};
}

}  // namespace
}  // namespace decimals

extern const Encoding<double> decimals_encoding{
    EncodingId::decimals, decimals::analyse, frame_of_reference::encode_digits,
    decimals::decode,     decimals::fetch,   nullptr,
    decimals::grid};

}  // namespace stemdb::storage
