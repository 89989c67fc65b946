// The packed bounds of nodes, and the kernels that compare sketches.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "query/kernels/dispatch.h"
#include "storage/derived/node_bounds.h"

namespace stemdb::testing {
namespace {

constexpr std::size_t sketches_per_page = query::resonance_width;

int codes_apart(int a, int b) { return std::min((a - b) & 255, (b - a) & 255); }

storage::Bytes random_codes(std::mt19937_64& random, std::size_t count, int first, int choices) {
  storage::Bytes codes(count);
  std::ranges::generate(codes,
                        [&] { return static_cast<std::uint8_t>(first + random() % choices); });
  return codes;
}

}  // namespace

TEST_CASE("bounds come back bit for bit, and only from all of their bytes") {
  std::mt19937_64 random{1};
  const std::array<double, 8> values{0, -0.0, 1.5, NAN, 0.1, -1e300, 1e-320, 0x1.ffffffp127};
  for (int round = 0; round < 300; ++round) {
    const std::size_t parts = 1 + random() % 50;
    const std::size_t choices = 1 + random() % values.size();
    std::vector<double> bounds;
    while (bounds.size() < 2 * parts) {
      const bool repeats = bounds.size() % 2 == 1 && random() % 20 != 0;
      bounds.push_back(repeats ? double{bounds.back()} : values[random() % choices]);
    }
    storage::Bytes packed;
    storage::pack_bounds(bounds, packed);
    std::vector<double> back;
    storage::unpack_bounds(packed, parts, back);
    REQUIRE(std::ranges::equal(storage::bytes_of(back), storage::bytes_of(bounds)));
    CHECK_THROWS_AS(storage::unpack_bounds(packed, parts + 1, back), Error);
    packed.resize(random() % packed.size());
    CHECK_THROWS_AS(storage::unpack_bounds(packed, parts, back), Error);
  }
}

TEST_CASE("every kernel sums the distances between sketched points") {
  std::mt19937_64 random{2};
  for (std::size_t axes = 8; axes <= 136; axes += query::point_sketch_unit) {
    // They lie on both sides of 0, and too close for any sum to saturate.
    const storage::Bytes points = random_codes(random, axes * sketches_per_page, 230, 60);
    storage::Bytes input;
    for (const std::uint8_t code : random_codes(random, axes, 230, 60))
      input.insert(input.end(), sketches_per_page, code);
    std::array<int, sketches_per_page> sums{};
    for (std::size_t at = 0; at < points.size(); ++at)
      sums[at % sketches_per_page] += codes_apart(points[at], input[at]);
    for (const int limit : {0, sums[0] - 1, sums[0], sums[31], 0xFFFF}) {
      std::uint32_t expected = 0;
      for (std::size_t j = 0; j < sums.size(); ++j) expected |= sums[j] <= limit ? 1U << j : 0;
      for (const query::Kernels* kernels : query::usable_kernels()) {
        CHECK(kernels->near_points(points.data(), input.data(), axes, limit) == expected);
      }
    }
  }
}

TEST_CASE("every kernel sums the gaps to sketched boxes") {
  std::mt19937_64 random{3};
  for (std::size_t length = 64; length <= 512; length += query::box_sketch_unit) {
    const bool points = length % 128 == 0;
    const storage::Bytes corners = random_codes(random, length * sketches_per_page, 0, 256);
    const storage::Bytes widths = random_codes(random, corners.size(), 0, points ? 1 : 256);
    const storage::Bytes input = random_codes(random, length, 0, 256);
    std::array<std::int32_t, sketches_per_page> gaps{};
    for (std::size_t at = 0; at < corners.size(); ++at) {
      const int x = input[at % length];
      if (((x - corners[at]) & 255) <= widths[at]) continue;
      gaps[at / length] +=
          std::min(codes_apart(x, corners[at]), codes_apart(x, corners[at] + widths[at])) - 1;
    }
    const auto picked = static_cast<std::uint32_t>(random() | 1);
    for (const query::Kernels* kernels : query::usable_kernels()) {
      std::array<std::int32_t, sketches_per_page> room;
      room.fill(gaps[0]);
      const std::uint32_t near =
          kernels->near_boxes({corners.data(), points ? nullptr : widths.data(), length},
                              input.data(), picked, room.data());
      for (std::size_t j = 0; j < room.size(); ++j) {
        const bool within = (picked >> j & 1) != 0 && gaps[j] <= gaps[0];
        REQUIRE(((near >> j & 1) != 0) == within);
        if (within) REQUIRE(room[j] == gaps[0] - gaps[j]);
      }
    }
  }
}

}  // namespace stemdb::testing
