// Each encoding gives back what it took, whole, in chunks and by the row.
#include <doctest/doctest.h>

#include <bit>
#include <random>

#include "storage/encoding/strip.h"

namespace stemdb::testing {
namespace {

using storage::EncodingId;

template <class T>
void check_encoding(EncodingId expected, const auto& value_at) {
  CAPTURE(static_cast<int>(expected));
  std::vector<T> values(1000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(value_at(i));
  storage::StripWriter writer;
  if constexpr (std::is_integral_v<T>) {
    writer.add_integers(values);
  } else {
    writer.add_reals(values);
  }
  const auto entry = writer.entries().at(0);
  REQUIRE(entry.header.encoding == expected);
  const storage::Strip<T> strip{{entry.header, std::span{writer.payload()}.first(entry.size)}};

  const auto bits = [](T value) { return std::bit_cast<std::uint64_t>(value); };
  strip.for_each(values.size(), [&](std::size_t i, T value) {
    REQUIRE(bits(value) == bits(values[i]));
    REQUIRE(bits(strip[i]) == bits(values[i]));
  });
  std::vector<T> spaced(3 * 5);
  strip.decode(701, 5, spaced.data(), 3);
  for (std::size_t i = 0; i < 5; ++i) CHECK(bits(spaced[3 * i]) == bits(values[701 + i]));
  if constexpr (std::is_integral_v<T>) {
    CHECK(values.at(strip.find(values.size(), values[613])) == values[613]);
    CHECK(strip.find(values.size(), std::ranges::min(values) - 1) == values.size());
  }
}

TEST_CASE("every encoding is chosen for the values that suit it, and is lossless") {
  std::mt19937_64 random{12};
  std::uniform_real_distribution<double> real{-1, 1};
  check_encoding<std::int64_t>(EncodingId::sequence, [](std::size_t i) { return 40 + i; });
  check_encoding<std::int64_t>(EncodingId::integers, [](std::size_t) { return -7; });
  for (const int bits : {3, 8, 16, 17, 32, 33, 64}) {
    check_encoding<std::int64_t>(EncodingId::integers,
                                 [&](std::size_t) { return random() >> (64 - bits); });
  }
  check_encoding<double>(EncodingId::decimals,
                         [&](std::size_t) { return std::round(real(random) * 1e4) / 100; });
  check_encoding<double>(EncodingId::single_bits,
                         [&](std::size_t) { return static_cast<float>(real(random)); });
  check_encoding<double>(EncodingId::double_bits,
                         [&](std::size_t i) { return i == 5 ? -0.0 : real(random); });
}

}  // namespace
}  // namespace stemdb::testing
