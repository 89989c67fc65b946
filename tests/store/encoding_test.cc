// Each encoding and packing gives back what it took, in every way that it can be read.
#include <doctest/doctest.h>

#include <bit>
#include <random>
#include <set>

#include "storage/columns/block.h"
#include "storage/columns/block_writer.h"

namespace stemdb::testing {
namespace {

using storage::EncodingId;
using storage::PackingId;
using storage::RowMask;

/// Some values, as the one column of a stored block.
class Stored {
 public:
  /// Integers are its ids.
  template <class T>
  explicit Stored(const std::vector<T>& values) {
    storage::Rows rows{1};
    rows.times.resize(values.size());
    rows.ends.resize(values.size(), storage::no_end);
    for (const T value : values) {
      rows.ids.push_back(std::is_integral_v<T> ? std::bit_cast<std::uint64_t>(value) : 0);
      rows.columns[0].push(
          storage::bytes_of_one(std::is_integral_v<T> ? 0.0 : std::bit_cast<double>(value)));
    }
    const storage::Layout layout{{storage::Shape::numbers}};
    const storage::NewBlock made{rows, layout, rows.all()};
    storage::Ref ref{.key = 1};
    bytes_ = storage::Record::encode(made.head(), made.payload(), ref.checksum);
    block_.emplace(storage::Record{ref, bytes_, nullptr});
  }

  [[nodiscard]] const storage::Block& block() const { return *block_; }

 private:
  storage::Bytes bytes_;
  std::optional<storage::Block> block_;
};

template <class T>
std::vector<T> values_from(std::size_t count, auto value_at) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<T>(value_at(i));
  return values;
}

// Walks, runs and even steps of any size, with jumps between them.
std::vector<std::int64_t> random_integers(std::mt19937_64& random) {
  const auto of_bits = [&](unsigned most) { return random() & storage::first_bits(most); };
  const unsigned step_bits = std::array{0, 0, 1, 3, 5, 11, 12, 16, 17, 40, 64}[random() % 11];
  const unsigned jump_bits = std::array{2, 7, 9, 15, 16, 17, 30, 57, 64}[random() % 9];
  const std::size_t stretch = 1 + of_bits(random() % 10);
  const std::uint64_t slope = random() % 2 == 0 ? 0 : of_bits(4) - 8;
  const std::uint64_t unit = random() % 4 == 0 ? 1000 : 1;
  const std::uint64_t base = random() % 2 == 0 ? 0 : random();
  const bool few = random() % 8 == 0;
  std::uint64_t at = 0;
  return values_from<std::int64_t>(random() % 3 == 0 ? 4096 : 1 + of_bits(12), [&](std::size_t) {
    at = random() % stretch == 0
             ? of_bits(jump_bits)
             : at + slope + of_bits(step_bits) - storage::first_bits(step_bits) / 2;
    return base + unit * (few ? at % 11 * 7919 % 1009 : at);
  });
}

void check_integers(std::vector<std::int64_t> values, std::mt19937_64& random) {
  const std::size_t count = values.size();
  const Stored stored{values};
  const storage::Integers strip = stored.block().ids();
  for (std::size_t i = 0; i < count; i += 1 + random() % 40) REQUIRE(strip[i] == values[i]);
  for (int i = 0; i < 6; ++i) {
    const std::size_t first = i == 0 ? 0 : random() % count;
    std::vector<std::int64_t> some(i == 0 ? count : 1 + random() % (count - first));
    strip.decode(first, some.size(), some.data());
    REQUIRE(std::equal(some.begin(), some.end(), values.begin() + first));

    const std::int64_t sought = values[first] ^ (i % 2);
    REQUIRE(strip.find(count, sought) == std::ranges::find(values, sought) - values.begin());
    const auto [low, high] = std::minmax(sought, values[random() % count]);
    RowMask rows;
    rows.set_first(count);
    strip.narrow(low, high, rows);
    std::size_t lost = 0;
    for (std::size_t row = 0; row < count; ++row)
      lost += low <= values[row] && values[row] <= high && !rows.has(row) ? 1 : 0;
    REQUIRE(lost == 0);
  }

  std::ranges::sort(values);
  const Stored sorted{values};
  for (int i = 0; i < 20; ++i) {
    const std::int64_t sought = values[random() % count] ^ static_cast<int>(random() % 3);
    REQUIRE(sorted.block().ids().lower_bound(count, sought) ==
            std::ranges::lower_bound(values, sought) - values.begin());
  }
}

// Returns how they are stored.
storage::StripHeader check_reals(const std::vector<double>& values, std::mt19937_64& random) {
  const Stored stored{values};
  const storage::BlockColumn column = stored.block().column(0);
  const storage::Reals strip = column.reals(0, values.size());
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  std::vector<double> spaced(3 * values.size());
  strip.decode(0, values.size(), spaced.data(), 3);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    wrong +=
        bits(spaced[3 * i]) == bits(values[i]) && (i % 7 != 0 || bits(strip[i]) == bits(values[i]))
            ? 0
            : 1;
  REQUIRE(wrong == 0);

  // What a scan sees of any rows places their values.
  const auto quantised = strip.quantised();
  for (std::size_t gap = 2; quantised && gap < 4096; gap *= 16) {
    RowMask rows;
    for (std::size_t row = random() % gap; row < values.size(); row += 1 + random() % gap)
      rows.add({row, row + 1});
    storage::CodeBuffer buffer;
    const auto codes = quantised->codes.read(rows, buffer);
    const storage::Grid grid = quantised->grid;
    for (std::size_t row = rows.next(0); row < values.size(); row = rows.next(row + 1)) {
      const double above = values[row] - (grid.origin + grid.step * codes[row]);
      wrong += above >= -grid.step / 1024 && above <= grid.step * (grid.slack + 1.0 / 1024) ? 0 : 1;
    }
    REQUIRE(wrong == 0);
  }
  return column.header(0);
}

TEST_CASE("any integers come back from any packing") {
  std::set<PackingId> seen;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random{seed};
    const std::vector<std::int64_t> values = random_integers(random);
    check_integers(values, random);
    seen.insert(
        check_reals(values_from<double>(values.size(),
                                        [&](std::size_t i) {
                                          return static_cast<double>(values[i] % (1LL << 38)) / 100;
                                        }),
                    random)
            .packing);
  }
  CHECK(seen.size() == 5);
}

TEST_CASE("frames hold the widest jumps and steps that their codes allow") {
  std::mt19937_64 random{1};
  for (unsigned bits = 12; bits <= 64; ++bits) {
    CAPTURE(bits);
    const std::uint64_t most = storage::first_bits(bits);
    for (const std::uint64_t step : {std::uint64_t{1}, most / 41, most / 3}) {
      check_integers(values_from<std::int64_t>(
                         1000,
                         [&](std::size_t i) {
                           return (i / 40 % 2 == 0 ? i % 40 * step : most - i % 40 * step) & most;
                         }),
                     random);
    }
  }
}

TEST_CASE("one number that is nearly whole comes back among whole ones") {
  std::mt19937_64 random{1};
  for (const double odd : {-0.0, 0.5, 5e-324, 1 + 0x1p-52, 0x1p40 - 1, -0x1p40, 0x1p51 + 0.5,
                           -0x1.8p52, 0x1p53 + 2, 1e308}) {
    CAPTURE(odd);
    check_reals(
        values_from<double>(
            100, [&](std::size_t i) { return i == 61 ? odd : static_cast<double>(i) - 50; }),
        random);
  }
}

TEST_CASE("every encoding and packing is chosen for the values that suit it") {
  std::mt19937_64 random{12};
  std::uniform_real_distribution<double> real{-1, 1};
  const auto check = [&](EncodingId encoding, PackingId packing, auto value_at) {
    const storage::StripHeader header = check_reals(values_from<double>(4000, value_at), random);
    CHECK(header.encoding == encoding);
    CHECK(header.packing == packing);
  };
  check(EncodingId::decimals, PackingId::whole_bytes, [&](std::size_t) { return random() % 256; });
  check(EncodingId::decimals, PackingId::bits, [&](std::size_t) { return random() % 512; });
  check(EncodingId::decimals, PackingId::frames,
        [&](std::size_t i) { return 5 * i + random() % 3; });
  check(EncodingId::decimals, PackingId::zstd, [&](std::size_t i) { return i % 97 * 7919 % 1000; });
  check(EncodingId::decimals, PackingId::table, [&](std::size_t) {
    return std::array{0.1, 7.0, 350.5, 9e5}[random() % 4];
  });
  check(EncodingId::single_bits, PackingId::bits,
        [&](std::size_t) { return static_cast<float>(real(random)); });
  check(EncodingId::double_bits, PackingId::bits,
        [&](std::size_t i) { return i == 5 ? -0.0 : real(random); });

  const auto counting = values_from<std::int64_t>(1000, [](std::size_t i) { return 40 + i; });
  check_integers(counting, random);
  CHECK(Stored{counting}.block().id_bytes() == 0);
  CHECK(Stored{std::vector<std::int64_t>(1000, -7)}.block().id_bytes() == 0);
}

}  // namespace
}  // namespace stemdb::testing
