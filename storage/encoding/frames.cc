// Reads the `frames` packing.
#include "storage/encoding/frames.h"

#include <algorithm>

#include "storage/system/bisect.h"

namespace stemdb::storage {
namespace frames {
namespace {

constexpr Lanes lane_numbers{0, 1, 2, 3, 4, 5, 6, 7};

Lanes running_sums(Lanes lanes) {
  constexpr Lanes zero{};
  lanes += __builtin_shufflevector(zero, lanes, 7, 8, 9, 10, 11, 12, 13, 14);
  lanes += __builtin_shufflevector(zero, lanes, 6, 7, 8, 9, 10, 11, 12, 13);
  return lanes + __builtin_shufflevector(zero, lanes, 4, 5, 6, 7, 8, 9, 10, 11);
}

// These write `count` codes, and up to 32 more.

[[gnu::always_inline]] inline void count_up(std::uint16_t start, std::uint16_t step,
                                            std::size_t count, std::uint16_t* out) {
  Lanes codes = start + step * lane_numbers;
  const Lanes stride = static_cast<std::uint16_t>(step * lane_count) + Lanes{};
  for (const std::uint16_t* end = out + count; out < end; out += 4 * lane_count) {
    _Pragma("GCC unroll 4") for (std::size_t i = 0; i < 4; ++i, codes += stride)
        store_lanes(codes, out + i * lane_count);
  }
}

[[gnu::always_inline]] inline void unpack_frame(std::uint16_t start, std::uint16_t step,
                                                BitArray differences, std::size_t count,
                                                std::uint16_t* out) {
  if (differences.width() == 0) return count_up(start, step, count, out);
  out[0] = start;
  Lanes before = start + Lanes{};
  // Whole frames, since a loop of varying length would be mispredicted.
  _Pragma("GCC unroll 4") for (std::size_t group = 0; group < max_packed / lane_count; ++group) {
    const Lanes sums = before + running_sums(differences.lanes(group) + step);
    store_lanes(sums, out + 1 + group * lane_count);
    before = __builtin_shufflevector(sums, sums, 7, 7, 7, 7, 7, 7, 7, 7);
  }
}

struct Frame {
  /// Of the code at `rows.begin` plus `index`.
  [[nodiscard]] std::uint64_t code(std::size_t index) const {
    std::uint64_t sum = first + slope * index;
    for (std::size_t i = 0; i < index && differences.width() != 0; ++i) sum += differences[i];
    return sum;
  }

  /// Writes the codes of `wanted`, which is part of `rows`.
  void unpack(RowRange wanted, std::uint64_t* __restrict out) const {
    const std::size_t skipped = wanted.begin - rows.begin;
    std::uint64_t sum = code(skipped);
    if (differences.width() == 0) {
      for (std::size_t i = 0; i < wanted.size(); ++i, sum += slope) out[i] = sum;
    } else if (differences.width() <= 11 && skipped == 0) {  // Their sums fit 16 bits.
      std::array<std::uint16_t, max_packed + 1> sums;
      unpack_frame(0, 0, differences, wanted.size(), sums.data());
      for (std::size_t i = 0; i < wanted.size(); ++i, sum += slope) out[i] = sum + sums[i];
    } else {
      out[0] = sum;
      for (std::size_t i = 1; i < wanted.size(); ++i)
        out[i] = sum += slope + differences[skipped + i - 1];
    }
  }

  /// Writes all codes, shifted, to their places in `out`, and up to 32 more.
  void unpack_all(unsigned shift, std::uint16_t* out) const {
    if (shift == 0 && differences.width() <= 16) {
      unpack_frame(first, slope, differences, rows.size(), out + rows.begin);
    } else {
      std::array<std::uint64_t, max_packed> codes;
      for (std::size_t row = rows.begin; row < rows.end; row += max_packed) {
        const std::size_t count = std::min(max_packed, rows.end - row);
        unpack({row, row + count}, codes.data());
        for (std::size_t i = 0; i < count; ++i) out[row + i] = codes[i] >> shift;
      }
    }
  }

  RowRange rows;
  std::uint64_t first;
  std::uint64_t slope;
  BitArray differences;
};

class Frames {
 public:
  explicit Frames(const Encoded& strip) : codes_(strip.header.count) {
    std::memcpy(&preamble_, strip.data.data(), sizeof preamble_);
    std::size_t at = sizeof preamble_;
    for (std::size_t field = 0; field < field_count; ++field) {
      starts_[field] = at;
      at += BitArray::bytes_for(size(), preamble_.widths[field]);
    }
    starts_[field_count] = at;
    data_ = strip.data.data();
  }

  [[nodiscard]] std::size_t size() const { return preamble_.frames; }
  [[nodiscard]] unsigned shift() const { return preamble_.shift; }
  [[nodiscard]] BitArray operator[](Field field) const {
    return {data_ + starts_[field], preamble_.widths[field]};
  }

  [[nodiscard]] RowRange rows(std::size_t index) const {
    return {index == 0 ? 0 : (*this)[last][index - 1] + 1, (*this)[last][index] + 1};
  }
  [[nodiscard]] std::uint64_t first(std::size_t index) const {
    return ((*this)[low][index] << shift()) + (*this)[rise][index];
  }
  [[gnu::always_inline]] [[nodiscard]] Frame frame(std::size_t index) const {
    return {rows(index),
            first(index),
            preamble_.least_slope + (*this)[slope][index],
            {data_ + starts_[field_count] + (*this)[offset][index],
             static_cast<unsigned>((*this)[width][index])}};
  }

  /// Whether its codes and fields all have 16 bits at most, and it has no more than a block.
  [[nodiscard]] bool is_small(const StripHeader& header) const {
    return header.shift() == 0 && codes_ <= max_block_rows && preamble_.widths[rise] <= 16 &&
           preamble_.widths[slope] <= 16 && preamble_.widths[width] <= 4 &&
           preamble_.widths[offset] <= 16;
  }

  /// If it is small: writes the codes of `wanted` to their places, and those of the same frames.
  /// It unpacks the fields of many frames at once.
  void unpack_small(RowRange wanted, std::uint16_t* __restrict out) const {
    constexpr std::size_t batch = 32;
    const auto least_slope = static_cast<std::uint16_t>(preamble_.least_slope);
    const std::uint8_t* differences = data_ + starts_[field_count];
    const bool are_runs =
        preamble_.widths[width] == 0 && preamble_.widths[slope] == 0 && least_slope == 0;
    std::size_t index = wanted.begin == 0 ? 0 : find(wanted.begin);
    for (std::size_t row = rows(index).begin; row < wanted.end;
         index = (index / batch + 1) * batch) {
      const std::size_t group = index / batch * batch / lane_count;
      const std::size_t count = std::min(batch, size() - group * lane_count);
      std::array<std::array<std::uint16_t, batch>, field_count> fields;
      for (const Field field : {last, low, rise, slope, width, offset}) {
        const BitArray array = (*this)[field];
        for (std::size_t i = 0; i < count; i += lane_count)
          store_lanes(array.width() == 0 ? Lanes{} : array.lanes(group + i / lane_count),
                      &fields[field][i]);
      }
      for (std::size_t i = index % batch; i < count && row < wanted.end; ++i) {
        const auto start = static_cast<std::uint16_t>((std::uint64_t{fields[low][i]} << shift()) +
                                                      fields[rise][i]);
        const std::size_t end = fields[last][i] + 1;
        if (are_runs) {
          count_up(start, 0, end - row, out + row);
        } else {
          unpack_frame(start, least_slope + fields[slope][i],
                       {differences + fields[offset][i], fields[width][i]}, end - row, out + row);
        }
        row = end;
      }
    }
  }

  /// The frame of a row. It starts where frames of even length would have it, and gallops.
  [[nodiscard]] std::size_t find(std::size_t row) const {
    const BitArray lasts = (*this)[last];
    std::size_t begin = static_cast<std::uint32_t>(row * size()) / codes_;
    std::size_t end = begin;
    for (std::size_t step = 1; lasts[end] < row; step *= 2) {
      begin = end + 1;
      end = std::min(end + step, size() - 1);
    }
    for (std::size_t step = 1; begin != 0 && lasts[begin - 1] >= row; step *= 2) {
      end = begin - 1;
      begin -= std::min(step, begin);
    }
    while (begin < end) {
      const std::size_t middle = (begin + end) / 2;
      const bool later = lasts[middle] < row;
      begin = later ? middle + 1 : begin;
      end = later ? end : middle;
    }
    return begin;
  }

  [[nodiscard]] bool lie_within(std::size_t bytes) const {
    const auto& widths = preamble_.widths;
    if (size() == 0 || starts_[field_count] > bytes || shift() > 63 || widths[last] > 16 ||
        widths[low] > 16 || widths[span] > 16 || widths[offset] > 32 ||
        std::ranges::max(widths) > 64) {
      return false;
    }
    constexpr std::size_t batch = 64;
    const std::size_t room = bytes - starts_[field_count];
    std::size_t row = 0;
    for (std::size_t first = 0; first < size(); first += batch) {
      const std::size_t count = std::min(batch, size() - first);
      std::array<std::array<std::uint64_t, batch>, field_count> fields;
      for (const Field field : {last, width, offset})
        (*this)[field].unpack(first, count, fields[field].data());
      for (std::size_t i = 0; i < count; row = fields[last][i++] + 1) {
        const std::uint64_t bits = fields[width][i];
        const std::uint64_t packed = bits == 0 ? 0 : fields[last][i] - row;
        if (fields[last][i] < row || bits > 64 || packed >= max_packed ||
            fields[offset][i] + BitArray::bytes_for(packed, bits) > room) {
          return false;
        }
      }
    }
    return row == codes_;
  }

 private:
  Preamble preamble_;
  std::uint32_t codes_;
  std::array<std::uint32_t, field_count + 1> starts_;
  const std::uint8_t* data_;
};

bool is_sound(const Encoded& strip) {
  return strip.data.size() >= sizeof(Preamble) && Frames{strip}.lie_within(strip.data.size());
}

std::uint64_t fetch(const Encoded& strip, std::size_t index) {
  const Frames all{strip};
  const Frame frame = all.frame(all.find(index));
  return frame.code(index - frame.rows.begin);
}

void unpack(const Encoded& strip, std::size_t first, std::size_t count, std::uint64_t* out) {
  if (count == 0) return;
  const Frames all{strip};
  if (count >= 8 * max_packed && all.is_small(strip.header)) {
    std::array<std::uint16_t, max_block_rows + 64> codes;
    all.unpack_small({first, first + count}, codes.data());
    std::copy_n(&codes[first], count, out);
    return;
  }
  for (std::size_t index = all.find(first), row = first; row < first + count; ++index) {
    const Frame frame = all.frame(index);
    const std::size_t end = std::min(frame.rows.end, first + count);
    frame.unpack({row, end}, out + (row - first));
    row = end;
  }
}

// Whether most chunks between its first and last have rows.
bool is_dense(const RowMask& rows) {
  const int span = static_cast<int>(bits_in(rows.chunks)) - std::countr_zero(rows.chunks);
  return span > 2 && 3 * std::popcount(rows.chunks) > 2 * span;
}

void unpack_rows(const Encoded& strip, const RowMask& rows, std::uint16_t* out) {
  const Frames all{strip};
  if (all.is_small(strip.header) && is_dense(rows)) {
    const std::size_t chunk = bits_in(rows.chunks) - 1;
    return all.unpack_small({rows.next(0), chunk * 64 + bits_in(rows.words[chunk])}, out);
  }
  // Some at a time, so that their differences come from memory together.
  std::array<Frame, 16> some;
  for (std::size_t index = 0, end = 0, row = rows.next(0); row != max_block_rows;) {
    std::size_t count = 0;
    for (; count < some.size() && row != max_block_rows; ++index, row = rows.next(end)) {
      if (row != end) index = all.find(row);
      const Frame& frame = some[count++] = all.frame(index);
      __builtin_prefetch(frame.differences.data());
      __builtin_prefetch(frame.differences.data() + 48);
      end = frame.rows.end;
    }
    for (const Frame& frame : std::span{some}.first(count))
      frame.unpack_all(strip.header.shift(), out);
  }
}

void narrow(const Encoded& strip, std::uint64_t least, std::uint64_t greatest, RowMask& rows) {
  using Flags = std::uint8_t __attribute__((vector_size(8)));
  const Frames all{strip};
  const auto shifted = [&](std::uint64_t code) {
    return static_cast<std::uint16_t>(std::min<std::uint64_t>(code >> all.shift(), 0xFFFF));
  };
  const std::uint16_t from = shifted(least);
  const std::uint16_t to = shifted(greatest);
  const BitArray lows = all[low];
  const BitArray spans = all[span];
  const BitArray lasts = all[last];
  // As one long number, a mask of ranges is the sum of 2^end - 2^begin. Borrows are added last.
  std::array<std::uint64_t, max_block_rows / 64> sums{};
  std::uint64_t sign = 1;
  std::uint64_t odd_chunks = 0;  // Those with an odd number of edges.
  std::uint64_t before = 0;
  for (std::size_t first = 0; first < all.size(); first += 64) {
    const std::size_t count = std::min<std::size_t>(all.size() - first, 64);
    std::uint64_t meeting = 0;
    for (std::size_t i = 0; i < count; i += lane_count) {
      const Lanes bottoms = lows.lanes((first + i) / lane_count);
      const Lanes tops = bottoms + spans.lanes((first + i) / lane_count);
      const auto flags = std::bit_cast<std::uint64_t>(
          __builtin_convertvector((bottoms <= to) & (tops >= from), Flags));
      // The product gathers one bit of each byte in its highest.
      meeting |= (flags & 0x8040'2010'0804'0201) * 0x0101'0101'0101'0101 >> 56 << i;
    }
    for_each_bit((meeting ^ (meeting << 1 | before)) & first_bits(count), [&](std::size_t i) {
      const std::size_t row = first + i == 0 ? 0 : lasts[first + i - 1] + 1;
      sign = -sign;
      sums[row / 64] += sign << row % 64;
      odd_chunks ^= std::uint64_t{1} << row / 64;
    });
    before = meeting >> 63;
  }
  std::uint64_t starts_within = odd_chunks << 1;
  for (unsigned distance = 1; distance < 64; distance *= 2)
    starts_within ^= starts_within << distance;
  rows.keep([&](std::size_t chunk) { return sums[chunk] - (starts_within >> chunk & 1); });
}

std::size_t lower_bound(const Encoded& strip, std::uint64_t code) {
  const Frames all{strip};
  const Frame frame =
      all.frame(last_where(all.size(), [&](std::size_t i) { return all.first(i) < code; }));
  std::uint64_t at = frame.first;
  if (at >= code) return frame.rows.begin;
  if (frame.differences.width() == 0) {
    const std::uint64_t steps = frame.slope == 0 ? UINT64_MAX : (code - at - 1) / frame.slope + 1;
    return frame.rows.begin + std::min(steps, frame.rows.size());
  }
  std::size_t i = 1;
  while (i < frame.rows.size() && (at += frame.slope + frame.differences[i - 1]) < code) ++i;
  return frame.rows.begin + i;
}

}  // namespace
}  // namespace frames

extern const Packing frames_packing{frames::pack,       frames::is_sound,    frames::fetch,
                                    frames::unpack,     frames::unpack_rows, frames::narrow,
                                    frames::lower_bound};

}  // namespace stemdb::storage
