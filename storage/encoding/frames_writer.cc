// Cuts codes into frames, where a difference is too large to be worth widening its frame for.
#include <algorithm>
#include <limits>

#include "storage/encoding/frames.h"

namespace stemdb::storage::frames {
namespace {

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

struct Draft {
  RowRange rows;
  std::uint64_t least;  // Of its codes.
  std::uint64_t greatest;
  std::uint64_t slope;
  unsigned width;

  [[nodiscard]] std::size_t bytes() const { return BitArray::bytes_for(rows.size() - 1, width); }
};

// Small for a difference near 0 on either side.
std::uint64_t magnitude(std::uint64_t difference) { return difference << 1 ^ -(difference >> 63); }

std::uint64_t usual_difference(CodeSpan codes) {
  std::array<std::int64_t, 15> sample;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const std::size_t at = 1 + (i * 2654435761U >> 7) % (codes.size() - 1);
    sample[i] = static_cast<std::int64_t>(codes[at] - codes[at - 1]);
  }
  std::ranges::nth_element(sample, sample.begin() + sample.size() / 2);
  return sample[sample.size() / 2];
}

struct Cutting {
  std::uint64_t usual;
  unsigned tolerated;  // The bits of a difference from the usual one that stays within a frame.
  std::size_t bytes;   // An estimate, on the high side.
};

Cutting choose_cutting(CodeSpan codes, unsigned bits) {
  constexpr std::size_t stride = 8;
  Cutting best{usual_difference(codes), 0, SIZE_MAX};
  std::array<std::size_t, 65> by_bits{};
  std::size_t cuts = 0;
  // One in each stride, at no fixed place, since cuts often come at even intervals.
  for (std::size_t first = 1; first + stride <= codes.size(); first += stride, cuts += stride) {
    const std::size_t i = first + (first * 0x9E37'79B9'7F4A'7C15 >> 61);
    by_bits[bits_in(magnitude(codes[i] - codes[i - 1] - best.usual))] += stride;
  }
  for (unsigned tolerated = 0; tolerated < by_bits.size(); ++tolerated) {
    cuts -= by_bits[tolerated];
    const std::size_t count = cuts + (tolerated == 0 ? 0 : codes.size() / max_packed);
    const std::size_t each = 12 + bits + (tolerated == 0 ? 0 : 24);
    const std::size_t bytes =
        (count * each + (codes.size() - std::min(cuts, codes.size())) * tolerated) / 8;
    if (bytes < best.bytes) best = {best.usual, tolerated, bytes};
  }
  return best;
}

/// `Code` is a signed type. If it is narrower than 64 bits, for more to fit a SIMD register, it has
/// two bits to spare.
template <class Code>
class Cutter {
 public:
  Cutter(CodeSpan codes, const Cutting& cutting)
      : codes_(codes.begin(), codes.end()), cutting_(cutting) {}

  std::vector<Draft> cut() && {
    const auto limit = static_cast<Unsigned>(first_bits(cutting_.tolerated));
    const auto below = static_cast<Unsigned>(limit - limit / 2 - cutting_.usual);
    const std::size_t size = codes_.size();
    const Unsigned* codes = codes_.data();
    Bytes cuts(size + 1, 1);
    std::uint8_t* __restrict is_cut = cuts.data();
    for (std::size_t i = 1; i < size; ++i)
      is_cut[i] = static_cast<Unsigned>(codes[i] - codes[i - 1] + below) > limit ? 1 : 0;
    drafts_.reserve(size / 16);
    for (std::size_t begin = 0, end = 0; begin < size; begin = end) {
      end = static_cast<std::uint8_t*>(std::memchr(is_cut + begin + 1, 1, size - begin)) - is_cut;
      add_drafts({begin, end});
    }
    return std::move(drafts_);
  }

 private:
  using Unsigned = std::make_unsigned_t<Code>;
  /// Orders codes. SSE2 has more for signed numbers.
  using Ordered = std::conditional_t<sizeof(Code) == 8, Unsigned, Code>;

  [[nodiscard]] Draft draft_of(RowRange rows) const {
    const Unsigned* codes = &codes_[rows.begin];
    if (rows.size() == 1) return {rows, codes[0], codes[0], cutting_.usual, 0};
    Ordered least = codes[0];
    Ordered greatest = least;
    Code slope = std::numeric_limits<Code>::max();
    Code steepest = std::numeric_limits<Code>::min();
    for (std::size_t i = 1; i < rows.size(); ++i) {
      const auto difference = static_cast<Code>(codes[i] - codes[i - 1]);
      slope = std::min(slope, difference);
      steepest = std::max(steepest, difference);
      least = std::min<Ordered>(least, codes[i]);
      greatest = std::max<Ordered>(greatest, codes[i]);
    }
    const auto wide = [](auto number) { return static_cast<std::uint64_t>(number); };
    return {rows, wide(least), wide(greatest), wide(slope), bits_in(wide(steepest) - wide(slope))};
  }

  // The rows are between two cuts.
  void add_drafts(RowRange rows) {
    // Even steps lie between their ends, unless they can wrap around.
    if (cutting_.tolerated == 0 && (sizeof(Code) < 8 || cutting_.usual == 0)) {
      const auto [least, greatest] = std::minmax(codes_[rows.begin], codes_[rows.end - 1]);
      return drafts_.push_back({rows, least, greatest, cutting_.usual, 0});
    }
    if (cutting_.tolerated == 0) return drafts_.push_back(draft_of(rows));
    for (std::size_t left = divide_up(rows.size(), max_packed); left != 0; --left) {
      const std::size_t end = rows.begin + divide_up(rows.size(), left);
      const Draft next = draft_of({rows.begin, end});
      if (!drafts_.empty() && drafts_.back().width == 0 && next.width == 0 &&
          drafts_.back().slope == next.slope &&
          std::uint64_t{codes_[rows.begin]} - codes_[rows.begin - 1] == next.slope) {
        Draft& before = drafts_.back();
        before.rows.end = end;
        before.least = std::min(before.least, next.least);
        before.greatest = std::max(before.greatest, next.greatest);
      } else {
        drafts_.push_back(next);
      }
      rows.begin = end;
    }
  }

  std::vector<Unsigned> codes_;
  Cutting cutting_;
  std::vector<Draft> drafts_;
};

std::vector<Draft> cut(CodeSpan codes, unsigned bits, const Cutting& cutting) {
  if (bits <= 14) return Cutter<std::int16_t>{codes, cutting}.cut();
  if (bits <= 30) return Cutter<std::int32_t>{codes, cutting}.cut();
  return Cutter<std::int64_t>{codes, cutting}.cut();
}

Preamble preamble_for(std::span<const Draft> drafts, const StripHeader& header) {
  constexpr unsigned span_bits = 6;
  std::uint64_t widest = 0;
  std::uint64_t least_slope = UINT64_MAX;
  for (const Draft& frame : drafts) {
    widest = std::max(widest, frame.greatest - frame.least);
    least_slope = std::min(least_slope, frame.slope ^ sign_bit);
  }
  const unsigned shift = std::max(header.shift(), std::max(bits_in(widest), span_bits) - span_bits);
  return {least_slope ^ sign_bit,
          static_cast<std::uint16_t>(drafts.size()),
          static_cast<std::uint8_t>(shift),
          {}};
}

}  // namespace

bool pack(CodeSpan codes, const StripHeader& header, std::size_t most, Bytes& out) {
  const Cutting cutting = choose_cutting(codes, header.bits);
  if (cutting.bytes > most + most / 2) return false;
  const std::vector<Draft> drafts = cut(codes, header.bits, cutting);
  Preamble preamble = preamble_for(drafts, header);

  std::vector<std::array<std::uint64_t, field_count>> fields(drafts.size());
  std::array<std::uint64_t, field_count> any{};
  std::size_t size = 0;
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    const Draft& frame = drafts[i];
    const std::uint64_t bottom = frame.least >> preamble.shift;
    fields[i] = {frame.rows.end - 1,
                 bottom,
                 (frame.greatest >> preamble.shift) - bottom,
                 codes[frame.rows.begin] - (bottom << preamble.shift),
                 frame.slope - preamble.least_slope,
                 frame.width,
                 frame.width == 0 ? 0 : size};
#pragma GCC unroll 7
    for (std::size_t field = 0; field < field_count; ++field) any[field] |= fields[i][field];
    size += frame.bytes();
  }
  for (std::size_t field = 0; field < field_count; ++field) {
    preamble.widths[field] = bits_in(any[field]);
    size += BitArray::bytes_for(drafts.size(), preamble.widths[field]);
  }
  if (sizeof preamble + size > most) return false;

  append(out, bytes_of_one(preamble));
  for (std::size_t field = 0; field < field_count; ++field) {
    BitArray::write(drafts.size(), preamble.widths[field], out,
                    [&](std::size_t i) { return fields[i][field]; });
  }
  for (const Draft& frame : drafts) {
    BitArray::write(frame.rows.size() - 1, frame.width, out,
                    [own = &codes[frame.rows.begin], least = frame.slope](std::size_t i) {
                      return own[i + 1] - own[i] - least;
                    });
  }
  return true;
}

}  // namespace stemdb::storage::frames
