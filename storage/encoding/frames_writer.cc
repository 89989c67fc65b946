// Cuts codes into frames, where a difference is too large to be worth widening its frame for.
#include <algorithm>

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

Draft draft_of(CodeSpan codes, RowRange rows, std::uint64_t usual) {
  Draft frame{rows, codes[rows.begin], codes[rows.begin], usual, 0};
  if (rows.size() == 1) return frame;
  std::int64_t least = INT64_MAX;
  std::int64_t greatest = INT64_MIN;
  for (std::size_t i = rows.begin + 1; i < rows.end; ++i) {
    const auto difference = static_cast<std::int64_t>(codes[i] - codes[i - 1]);
    least = std::min(least, difference);
    greatest = std::max(greatest, difference);
    frame.least = std::min(frame.least, codes[i]);
    frame.greatest = std::max(frame.greatest, codes[i]);
  }
  frame.slope = least;
  frame.width = bits_in(greatest - frame.slope);
  return frame;
}

// The rows are between two cuts.
void add_drafts(CodeSpan codes, RowRange rows, const Cutting& cutting, std::vector<Draft>& drafts) {
  if (cutting.tolerated == 0 && cutting.usual == 0)
    return drafts.push_back({rows, codes[rows.begin], codes[rows.begin], 0, 0});
  if (cutting.tolerated == 0) return drafts.push_back(draft_of(codes, rows, cutting.usual));
  for (std::size_t left = divide_up(rows.size(), max_packed); left != 0; --left) {
    const std::size_t end = rows.begin + divide_up(rows.size(), left);
    const Draft next = draft_of(codes, {rows.begin, end}, cutting.usual);
    if (!drafts.empty() && drafts.back().width == 0 && next.width == 0 &&
        drafts.back().slope == next.slope &&
        codes[rows.begin] - codes[rows.begin - 1] == next.slope) {
      Draft& before = drafts.back();
      before.rows.end = end;
      before.least = std::min(before.least, next.least);
      before.greatest = std::max(before.greatest, next.greatest);
    } else {
      drafts.push_back(next);
    }
    rows.begin = end;
  }
}

std::vector<Draft> cut(CodeSpan codes, const Cutting& cutting) {
  std::vector<Draft> drafts;
  const std::uint64_t limit = first_bits(cutting.tolerated);
  const std::uint64_t below = limit - limit / 2 - cutting.usual;
  std::size_t begin = 0;
  for (std::size_t i = 1; i < codes.size(); ++i) {
    if (codes[i] - codes[i - 1] + below <= limit) continue;
    add_drafts(codes, {begin, i}, cutting, drafts);
    begin = i;
  }
  add_drafts(codes, {begin, codes.size()}, cutting, drafts);
  return drafts;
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
  const std::vector<Draft> drafts = cut(codes, cutting);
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
