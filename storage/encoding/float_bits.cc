// Any reals, by the bits of each as a float or a double.
#include <algorithm>
#include <cmath>
#include <limits>

#include "storage/encoding/encoding.h"

namespace stemdb::storage {
namespace {

template <class Real, class Word>
struct FloatBits {
  static bool holds(double value) {
    return std::is_same_v<Real, double> || (std::abs(value) <= std::numeric_limits<Real>::max() &&
                                            static_cast<Real>(value) == value);
  }
  static double real(std::int64_t bits) { return std::bit_cast<Real>(static_cast<Word>(bits)); }

  static std::optional<std::uint8_t> encode(std::span<const double> values,
                                            std::vector<std::int64_t>& bits) {
    if (!std::ranges::all_of(values, [](double value) { return holds(value); }))
      return std::nullopt;
    bits.resize(values.size());
    std::ranges::transform(values, bits.begin(), [](double value) -> std::int64_t {
      return std::bit_cast<Word>(static_cast<Real>(value));
    });
    return 0;
  }

  static void decode(std::span<const std::int64_t> bits, unsigned /*exponent*/,
                     double* __restrict out, std::size_t stride) {
    for (std::size_t i = 0; i < bits.size(); ++i) out[i * stride] = real(bits[i]);
  }

  // Only a constant lies on a grid.
  static std::optional<Grid> grid(const StripHeader& header) {
    return header.step == 0 ? std::optional{Grid{real(header.base)}} : std::nullopt;
  }

  static constexpr RealEncoding as(EncodingId id) { return {id, encode, decode, grid}; }
};

}  // namespace

extern constinit const RealEncoding single_bits_encoding =
    FloatBits<float, std::uint32_t>::as(EncodingId::single_bits);
extern constinit const RealEncoding double_bits_encoding =
    FloatBits<double, std::int64_t>::as(EncodingId::double_bits);

}  // namespace stemdb::storage
