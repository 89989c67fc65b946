#include "storage/encoding/strip.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

namespace stemdb::storage {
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

// The lowest exponent at which all values are exact, with their digits.
std::optional<unsigned> to_decimals(std::span<const double> values,
                                    std::vector<std::int64_t>& digits) {
  digits.resize(values.size());
  for (unsigned exponent = 0; exponent <= max_exponent; ++exponent) {
    std::size_t i = 0;
    while (i < values.size() && to_decimal(values[i], exponent, digits[i])) ++i;
    if (i == values.size()) return exponent;
  }
  return std::nullopt;
}

bool is_float(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() &&
         static_cast<double>(static_cast<float>(value)) == value;
}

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

}  // namespace

void Strip::read_reals(std::size_t first, std::size_t count, double* out,
                       std::size_t stride) const {
  const auto read = [&](auto convert) {
    for_each(first, count, [=](std::size_t i, std::int64_t n) { out[i * stride] = convert(n); });
  };
  if (encoding == Encoding::double_bits) {
    read([](std::int64_t n) { return std::bit_cast<double>(n); });
  } else if (encoding == Encoding::single_bits) {
    read([](std::int64_t n) { return std::bit_cast<float>(static_cast<std::uint32_t>(n)); });
  } else if (exponent == 0) {
    read([](std::int64_t n) { return static_cast<double>(n); });
  } else {
    read([power = powers_of_ten[exponent]](std::int64_t n) {
      return static_cast<double>(n) / power;
    });
  }
}

Grid Grid::over(double low, double high, double cells) {
  const double step = (high - low) / cells;
  const bool usable = std::isnormal(step) || low == high;
  return {low, usable ? step : std::numeric_limits<double>::infinity(), 1};
}

Grid Grid::of(const Strip& strip) {
  if (strip.encoding == Encoding::sketch) {
    return {std::bit_cast<double>(strip.base), std::bit_cast<double>(strip.step), 1};
  }
  if (strip.width == 0) {
    Grid constant;
    strip.read_reals(0, 1, &constant.origin, 1);
    return constant;
  }
  const double power = powers_of_ten[strip.exponent];
  return {static_cast<double>(strip.base) / power, static_cast<double>(strip.step) / power, 0};
}

std::uint16_t Grid::cell_of(double value, std::uint16_t last_cell) const {
  if (!std::isnormal(step)) return 0;
  return static_cast<std::uint16_t>(std::min<double>((value - origin) / step, last_cell));
}

template <class Code, class CodeAt>
void StripWriter::add(Strip strip, std::size_t count, CodeAt code_at) {
  strip.width = sizeof(Code);
  const std::size_t offset = payload_.size();
  entries_.push_back({strip, offset, count * sizeof(Code)});
  payload_.resize(padded(offset + count * sizeof(Code)));
  auto* __restrict codes = reinterpret_cast<Code*>(payload_.data() + offset);
  for (std::size_t i = 0; i < count; ++i) codes[i] = static_cast<Code>(code_at(i));
}

void StripWriter::pack(std::span<const std::int64_t> values, Encoding encoding, unsigned exponent) {
  std::int64_t low = values.empty() ? 0 : values[0];
  std::int64_t high = low;
  for (const std::int64_t value : values) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  Strip strip{.base = low, .encoding = encoding, .exponent = static_cast<std::uint8_t>(exponent)};
  if (low == high) return entries_.push_back({strip, payload_.size(), 0});

  strip.step = common_step(values, low, above(low, high));
  const ExactDivider divider{strip.step};
  const std::uint64_t max_code = divider.divide(above(low, high));
  const auto code_at = [=](std::size_t i) { return divider.divide(above(low, values[i])); };
  if (max_code > 0xFFFF'FFFF) return add<std::uint64_t>(strip, values.size(), code_at);
  if (max_code > 0xFFFF) return add<std::uint32_t>(strip, values.size(), code_at);
  strip.max_code = static_cast<std::uint16_t>(max_code);
  if (max_code > 0xFF) return add<std::uint16_t>(strip, values.size(), code_at);
  add<std::uint8_t>(strip, values.size(), code_at);
}

void StripWriter::add_integers(std::span<const std::int64_t> values) {
  const auto breaks = [](std::int64_t a, std::int64_t b) { return above(a, b) != 1; };
  if (values.size() < 2 ||
      std::adjacent_find(values.begin(), values.end(), breaks) != values.end()) {
    return pack(values, Encoding::integers, 0);
  }
  entries_.push_back(
      {{.base = values[0], .step = 1, .encoding = Encoding::sequence}, payload_.size(), 0});
}

void StripWriter::add_codes(std::span<const std::uint16_t> codes) {
  Strip strip{.step = 1};
  for (const std::uint16_t code : codes) strip.max_code = std::max(strip.max_code, code);
  const auto code_at = [=](std::size_t i) { return codes[i]; };
  if (strip.max_code > 0xFF) return add<std::uint16_t>(strip, codes.size(), code_at);
  add<std::uint8_t>(strip, codes.size(), code_at);
}

bool StripWriter::add_reals(std::span<const double> values) {
  if (const auto exponent = to_decimals(values, scratch_)) {
    pack(scratch_, Encoding::decimals, *exponent);
  } else {
    add_floats(values);
  }
  return entries_.back().strip.is_narrow();
}

void StripWriter::add_floats(std::span<const double> values) {
  const bool single = std::all_of(values.begin(), values.end(), is_float);
  scratch_.resize(values.size());
  std::transform(values.begin(), values.end(), scratch_.begin(), [=](double value) {
    return single ? std::int64_t{std::bit_cast<std::uint32_t>(static_cast<float>(value))}
                  : std::bit_cast<std::int64_t>(value);
  });
  pack(scratch_, single ? Encoding::single_bits : Encoding::double_bits, 0);
}

void StripWriter::add_sketch(std::span<const double> values) {
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  const Grid grid = Grid::over(*low, *high, 65536);
  add<std::uint16_t>({.base = std::bit_cast<std::int64_t>(grid.origin),
                      .step = std::bit_cast<std::uint64_t>(grid.step),
                      .encoding = Encoding::sketch,
                      .max_code = 0xFFFF},
                     values.size(), [=](std::size_t i) { return grid.cell_of(values[i], 0xFFFF); });
}

void StripWriter::add_bytes(ByteView bytes) {
  entries_.push_back({{.encoding = Encoding::bytes, .width = 1}, payload_.size(), bytes.size()});
  append(payload_, bytes);
  payload_.resize(padded(payload_.size()));
}

}  // namespace stemdb::storage
