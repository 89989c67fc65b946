// Codes of 0, 1, 2, 4 or 8 bytes each. Those of the `sequence` encoding count up from 0, in none.
#include <algorithm>
#include <numeric>

#include "storage/encoding/packing.h"

namespace stemdb::storage {
namespace whole_bytes {
namespace {

template <class Visit>
void with_code_type(const StripHeader& header, Visit visit) {
  if (header.width == 1) visit(std::uint8_t{});
  if (header.width == 2) visit(std::uint16_t{});
  if (header.width == 4) visit(std::uint32_t{});
  if (header.width == 8) visit(std::uint64_t{});
}

bool pack(CodeSpan codes, const StripHeader& header, std::size_t most, Bytes& out) {
  if (codes.size() * header.width > most) return false;
  const std::size_t offset = out.size();
  out.resize(offset + codes.size() * header.width);
  with_code_type(header, [&]<class Code>(Code /*type*/) {
    auto* __restrict packed = reinterpret_cast<Code*>(out.data() + offset);
    for (std::size_t i = 0; i < codes.size(); ++i) packed[i] = static_cast<Code>(codes[i]);
  });
  return true;
}

bool is_sound(const Encoded& strip) {
  return std::size_t{strip.header.count} * strip.header.width <= strip.data.size();
}

void unpack(const Encoded& strip, std::size_t first, std::size_t count,
            std::uint64_t* __restrict out) {
  if (strip.header.encoding == EncodingId::sequence) return std::iota(out, out + count, first);
  if (strip.header.width == 0) std::fill_n(out, count, 0);
  with_code_type(strip.header, [&]<class Code>(Code /*type*/) {
    std::copy_n(view_as<Code>(strip.data).data() + first, count, out);
  });
}

[[gnu::flatten]] std::uint64_t fetch(const Encoded& strip, std::size_t index) {
  std::uint64_t code = 0;
  unpack(strip, index, 1, &code);
  return code;
}

void unpack_rows(const Encoded& strip, const RowMask& rows, std::uint16_t* out) {
  const unsigned shift = strip.header.shift();
  for_each_bit(rows.chunks, [&](std::size_t chunk) {
    if (strip.header.max_code == 0) return void(std::fill_n(out + chunk * 64, 64, 0));
    std::array<std::uint64_t, 64> codes;
    const std::size_t count = bits_in(rows.words[chunk]);
    unpack(strip, chunk * 64, count, codes.data());
    for (std::size_t i = 0; i < count; ++i) out[chunk * 64 + i] = codes[i] >> shift;
  });
}

}  // namespace
}  // namespace whole_bytes

extern const Packing whole_bytes_packing{whole_bytes::pack, whole_bytes::is_sound,
                                         whole_bytes::fetch, whole_bytes::unpack,
                                         whole_bytes::unpack_rows};

}  // namespace stemdb::storage
