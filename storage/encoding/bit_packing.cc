// Codes in as many bits as the largest needs. The upper 16 bits of longer codes come first, in an
// array of their own, so that a scan reads nothing else.
#include "storage/encoding/packing.h"

namespace stemdb::storage {
namespace bit_packing {
namespace {

std::size_t upper_bytes(const StripHeader& header) {
  return BitArray::bytes_for(header.count, header.bits - header.shift());
}

std::size_t size_of(const StripHeader& header) {
  return upper_bytes(header) + BitArray::bytes_for(header.count, header.shift());
}

BitArray upper_of(const Encoded& strip) {
  return {strip.data.data(), strip.header.bits - strip.header.shift()};
}

BitArray lower_of(const Encoded& strip) {
  return {strip.data.data() + upper_bytes(strip.header), strip.header.shift()};
}

bool pack(CodeSpan codes, const StripHeader& header, std::size_t most, Bytes& out) {
  if (size_of(header) > most) return false;
  const unsigned shift = header.shift();
  BitArray::write(codes.size(), header.bits - shift, out,
                  [=](std::size_t i) { return codes[i] >> shift; });
  BitArray::write(codes.size(), shift, out,
                  [=, mask = first_bits(shift)](std::size_t i) { return codes[i] & mask; });
  return true;
}

bool is_sound(const Encoded& strip) { return size_of(strip.header) <= strip.data.size(); }

std::uint64_t fetch(const Encoded& strip, std::size_t index) {
  const unsigned shift = strip.header.shift();
  return upper_of(strip)[index] << shift | (shift == 0 ? 0 : lower_of(strip)[index]);
}

void unpack(const Encoded& strip, std::size_t first, std::size_t count,
            std::uint64_t* __restrict out) {
  const unsigned shift = strip.header.shift();
  if (shift == 0) return upper_of(strip).unpack(first, count, out);
  lower_of(strip).unpack(first, count, out);
  const std::uint16_t* upper = view_as<std::uint16_t>(strip.data).data() + first;
  for (std::size_t i = 0; i < count; ++i) out[i] |= std::uint64_t{upper[i]} << shift;
}

void unpack_rows(const Encoded& strip, const RowMask& rows, std::uint16_t* out) {
  const BitArray upper = upper_of(strip);
  for_each_bit(rows.chunks, [&](std::size_t chunk) {
    const std::size_t end = chunk * 8 + divide_up(bits_in(rows.words[chunk]), lane_count);
    for (std::size_t group = chunk * 8; group < end; ++group)
      store_lanes(upper.lanes(group), out + group * lane_count);
  });
}

}  // namespace
}  // namespace bit_packing

extern const Packing bits_packing{bit_packing::pack, bit_packing::is_sound, bit_packing::fetch,
                                  bit_packing::unpack, bit_packing::unpack_rows};

}  // namespace stemdb::storage
