// Any reals, by the bits of each as a float or a double.
#include <algorithm>
#include <cmath>
#include <limits>

#include "storage/encoding/frame_of_reference.h"

namespace stemdb::storage {
namespace {

template <class Real, class Word>
struct FloatBits {
  static bool holds(double value) {
    return std::is_same_v<Real, double> || (std::abs(value) <= std::numeric_limits<Real>::max() &&
                                            static_cast<Real>(value) == value);
  }
  static double real(std::int64_t bits) { return std::bit_cast<Real>(static_cast<Word>(bits)); }

  static std::optional<StripHeader> analyse(std::span<const double> values, Digits& bits) {
    if (!std::ranges::all_of(values, [](double value) { return holds(value); }))
      return std::nullopt;
    bits.resize(values.size());
    std::ranges::transform(values, bits.begin(), [](double value) -> std::int64_t {
      return std::bit_cast<Word>(static_cast<Real>(value));
    });
    return frame_of_reference::analyse(bits);
  }

  static void decode(const Encoded& strip, std::size_t first, std::size_t count, double* out,
                     std::size_t stride) {
    frame_of_reference::decode(strip, first, count, out, stride,
                               [](std::int64_t bits) { return real(bits); });
  }

  static double fetch(const Encoded& strip, std::size_t index) {
    return real(frame_of_reference::fetch(strip, index));
  }

  // Only a constant lies on a grid.
  static std::optional<Grid> grid(const StripHeader& header) {
    return header.width == 0 ? std::optional{Grid{real(header.base)}} : std::nullopt;
  }

  static constexpr Encoding<double> as(EncodingId id) {
    return {id, analyse, frame_of_reference::encode_digits, decode, fetch, nullptr, grid};
  }
};

}  // namespace

extern constinit const Encoding<double> single_bits_encoding =
    FloatBits<float, std::uint32_t>::as(EncodingId::single_bits);
extern constinit const Encoding<double> double_bits_encoding =
    FloatBits<double, std::int64_t>::as(EncodingId::double_bits);

}  // namespace stemdb::storage
