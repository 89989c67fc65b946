// A few distinct codes that lie far apart, as places in a table of them.
//
// The first byte is the width of a place. Then come the table, filled up to a power of two, and the
// places.
#include <algorithm>

#include "storage/encoding/packing.h"

namespace stemdb::storage {
namespace tabled {
namespace {

constexpr unsigned max_place_bits = 8;

std::size_t table_bytes(const StripHeader& header, unsigned place_bits) {
  return 1 + BitArray::bytes_for(std::size_t{1} << place_bits, header.bits);
}

std::size_t size_of(const StripHeader& header, unsigned place_bits) {
  return table_bytes(header, place_bits) + BitArray::bytes_for(header.count, place_bits);
}

BitArray table_of(const Encoded& strip) { return {&strip.data[1], strip.header.bits}; }

BitArray places_of(const Encoded& strip) {
  return {strip.data.data() + table_bytes(strip.header, strip.data[0]), strip.data[0]};
}

bool pack(CodeSpan codes, const StripHeader& header, std::size_t most, Bytes& out) {
  std::vector<std::uint64_t> table;
  std::array<std::uint16_t, 4 << max_place_bits> slots{};  // 1 more than a place, or 0.
  Bytes places(codes.size());
  for (std::size_t i = 0; i < codes.size(); ++i) {
    std::size_t at = codes[i] * 0x9E37'79B9'7F4A'7C15 >> (62 - max_place_bits);
    while (slots[at] != 0 && table[slots[at] - 1] != codes[i]) at = (at + 1) % slots.size();
    if (slots[at] == 0) {
      if (bits_in(table.size()) > max_place_bits || size_of(header, bits_in(table.size())) > most)
        return false;
      table.push_back(codes[i]);
      slots[at] = table.size();
    }
    places[i] = slots[at] - 1;
  }
  const unsigned place_bits = bits_in(table.size() - 1);
  table.resize(std::size_t{1} << place_bits);
  out.push_back(place_bits);
  BitArray::write(table.size(), header.bits, out, [&](std::size_t i) { return table[i]; });
  BitArray::write(places.size(), place_bits, out, [&](std::size_t i) { return places[i]; });
  return true;
}

bool is_sound(const Encoded& strip) {
  return strip.data.size() > 1 && strip.data[0] <= max_place_bits &&
         size_of(strip.header, strip.data[0]) <= strip.data.size();
}

std::uint64_t fetch(const Encoded& strip, std::size_t index) {
  return table_of(strip)[places_of(strip)[index]];
}

void unpack(const Encoded& strip, std::size_t first, std::size_t count, std::uint64_t* out) {
  const BitArray table = table_of(strip);
  places_of(strip).unpack(first, count, out);
  for (std::size_t i = 0; i < count; ++i) out[i] = table[out[i]];
}

void unpack_rows(const Encoded& strip, const RowMask& rows, std::uint16_t* __restrict out) {
  const BitArray places = places_of(strip);
  std::array<std::uint16_t, 1 << max_place_bits> table;
  for (std::size_t i = 0; i >> places.width() == 0; ++i)
    table[i] = table_of(strip)[i] >> strip.header.shift();
  for_each_bit(rows.chunks, [&](std::size_t chunk) {
    std::uint16_t* own = out + chunk * 64;
    for (std::size_t group = 0; group < 8; ++group)
      store_lanes(places.lanes(chunk * 8 + group), own + group * lane_count);
    _Pragma("GCC unroll 8") for (std::size_t i = 0; i < 64; ++i) own[i] = table[own[i]];
  });
}

}  // namespace
}  // namespace tabled

extern const Packing table_packing{tabled::pack, tabled::is_sound, tabled::fetch, tabled::unpack,
                                   tabled::unpack_rows};

}  // namespace stemdb::storage
