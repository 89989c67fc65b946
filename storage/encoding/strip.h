// The arrays that blocks are made of: integers or reals, packed into the fewest whole bytes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "storage/system/bytes.h"

namespace stemdb::storage {

/// These numbers are stored.
enum class Encoding : std::uint8_t {
  integers,     ///< base + step * code
  sequence,     ///< base + index
  decimals,     ///< An integer, divided by 10^exponent.
  single_bits,  ///< An integer that holds the bits of a float.
  double_bits,  ///< An integer that holds the bits of a double.
  sketch,       ///< The number of a cell on a grid. `base` and `step` hold doubles' bits.
  bytes,
};

inline constexpr unsigned max_exponent = 9;

/// A strip's description, with a view of its codes.
struct Strip {
  ByteView data{};
  std::int64_t base = 0;
  std::uint64_t step = 0;
  Encoding encoding = Encoding::integers;
  std::uint8_t width = 0;  ///< Bytes in a code. With none, every code is 0.
  std::uint8_t exponent = 0;
  std::uint16_t max_code = 0;  ///< If the width is at most 2.

  [[nodiscard]] std::uint64_t code(std::size_t index) const {
    switch (width) {
      case 0:
        return encoding == Encoding::sequence ? index : 0;
      case 1:
        return data[index];
      case 2:
        return view_as<std::uint16_t>(data)[index];
      case 4:
        return view_as<std::uint32_t>(data)[index];
      default:
        return view_as<std::uint64_t>(data)[index];
    }
  }

  [[nodiscard]] std::int64_t integer(std::size_t index) const {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(base) + step * code(index));
  }

  /// Calls visit(i, integer(first + i)) for each i below `count`, in a loop made for the width.
  template <class Visit>
  void for_each(std::size_t first, std::size_t count, Visit visit) const {
    const auto loop = [&, origin = static_cast<std::uint64_t>(base),
                       unit = step](const auto* codes) {
      for (std::size_t i = 0; i < count; ++i) {
        visit(i, static_cast<std::int64_t>(origin + unit * codes[first + i]));
      }
    };
    if (width == 1) return loop(data.data());
    if (width == 2) return loop(view_as<std::uint16_t>(data).data());
    if (width == 4) return loop(view_as<std::uint32_t>(data).data());
    for (std::size_t i = 0; i < count; ++i) visit(i, integer(first + i));
  }

  /// Writes `count` reals to `out`, `stride` apart.
  void read_reals(std::size_t first, std::size_t count, double* out, std::size_t stride) const;

  /// Whether a kernel can bound the reals by their codes, with no sketch.
  [[nodiscard]] bool is_narrow() const {
    return width == 0 || (encoding == Encoding::decimals && width <= 2);
  }
};

/// Where a narrow strip's or a sketch's values lie: from origin + step * code, up to `slack` steps
/// above that. A step of infinity tells nothing.
struct Grid {
  double origin = 0;
  double step = 0;
  double slack = 0;

  /// `cells` equal cells from `low` to `high`.
  static Grid over(double low, double high, double cells);
  static Grid of(const Strip& strip);

  [[nodiscard]] std::uint16_t cell_of(double value, std::uint16_t last_cell) const;
};

/// Collects a block's strips and their bytes.
class StripWriter {
 public:
  struct Entry {
    Strip strip;  ///< Without its data.
    std::size_t offset;
    std::size_t size;
  };

  void add_integers(std::span<const std::int64_t> values);
  /// Keeps the values themselves as codes, which a kernel can then compare.
  void add_codes(std::span<const std::uint16_t> codes);
  /// Lossless. Returns what is_narrow() will say.
  bool add_reals(std::span<const double> values);
  /// Lossless too, but does not look for decimals.
  void add_floats(std::span<const double> values);
  /// Two bytes a value, on a grid over their range.
  void add_sketch(std::span<const double> values);
  void add_bytes(ByteView bytes);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  Bytes& payload() { return payload_; }

 private:
  template <class Code, class CodeAt>
  void add(Strip strip, std::size_t count, CodeAt code_at);
  void pack(std::span<const std::int64_t> values, Encoding encoding, unsigned exponent);

  std::vector<Entry> entries_;
  Bytes payload_;
  std::vector<std::int64_t> scratch_;
};

}  // namespace stemdb::storage
