// Turns integers into codes, and chooses their packing.
#include <algorithm>
#include <numeric>

#include "storage/encoding/compression.h"
#include "storage/encoding/packing.h"

namespace stemdb::storage {

extern const Packing whole_bytes_packing, bits_packing, frames_packing, table_packing;

namespace {

constexpr std::array packings{&whole_bytes_packing, &bits_packing, &frames_packing,
                              &whole_bytes_packing, &table_packing};

// Fewer codes are rewritten too soon for packing to pay.
constexpr std::size_t min_packed = 32;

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

bool try_packing(PackingId id, CodeSpan codes, std::size_t most, StripHeader& header, Bytes& out) {
  if (!packings[static_cast<std::size_t>(id)]->pack(codes, header, most, out)) return false;
  header.packing = id;
  header.width = 0;
  return true;
}

}  // namespace

const Packing& packing_of(const StripHeader& header) {
  return *packings[static_cast<std::size_t>(header.packing)];
}

StripHeader to_codes(std::span<const std::int64_t> integers, std::vector<std::uint64_t>& codes) {
  std::int64_t low = integers.empty() ? 0 : integers[0];
  std::int64_t high = low;
  for (const std::int64_t value : integers) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  StripHeader header{.base = low};
  header.step = low == high ? 0 : common_step(integers, low, above(low, high));
  codes.resize(integers.size());
  std::uint64_t* __restrict out = codes.data();
  if (header.step <= 1) {
    for (std::size_t i = 0; i < integers.size(); ++i) out[i] = above(low, integers[i]);
  } else {
    const ExactDivider divider{header.step};
    for (std::size_t i = 0; i < integers.size(); ++i)
      out[i] = divider.divide(above(low, integers[i]));
  }
  header.set_max(header.step == 0 ? 0 : above(low, high) / header.step);
  return header;
}

// Each packing is slower to read than the one before, so it must save a fair share.
void pack_codes(CodeSpan codes, Effort effort, StripHeader& header, Bytes& out) {
  const std::size_t offset = out.size();
  header.width = header.bits == 0 ? 0 : std::bit_ceil(divide_up(header.bits, 8));
  header.count = codes.size() <= UINT16_MAX ? codes.size() : 0;
  const StripHeader plain = header;
  const std::size_t in_bytes = codes.size() * header.width;
  const std::size_t in_bits = BitArray::bytes_for(codes.size(), header.bits);
  if (effort == Effort::whole_bytes || header.count < min_packed || header.bits == 0) {
    whole_bytes_packing.pack(codes, header, SIZE_MAX, out);
    return;
  }
  const bool by_bits = header.bits > 16 || 5 * in_bits <= 4 * in_bytes;
  const bool framed =
      try_packing(PackingId::frames, codes, (by_bits ? in_bits : in_bytes) * 5 / 6, header, out);
  if (!framed && !(by_bits && try_packing(PackingId::bits, codes, SIZE_MAX, header, out)))
    whole_bytes_packing.pack(codes, header, SIZE_MAX, out);

  if (effort == Effort::quick) return;

  // The rest must save a third, and a bit a code.
  const auto worthwhile = [&] {
    const std::size_t size = out.size() - offset;
    return size < std::max(min_compressed, codes.size() * 3 / 16)
               ? 0
               : std::min(size * 2 / 3, size - codes.size() / 8);
  };
  const auto replace_with = [&](ByteView smaller) {
    out.resize(offset);
    append(out, smaller);
  };
  Bytes other;
  if (try_packing(PackingId::table, codes, worthwhile(), header, other)) replace_with(other);
  if (worthwhile() == 0) return;
  other.clear();
  whole_bytes_packing.pack(codes, plain, SIZE_MAX, other);
  if (const auto small = compressed(other, worthwhile(), Level::for_codes)) {
    replace_with(*small);
    header = plain;
    header.packing = PackingId::zstd;
  }
}

}  // namespace stemdb::storage
