#include "storage/encoding/stored_strips.h"

#include "records_generated.h"
#include "storage/encoding/compression.h"

namespace stemdb::storage {
namespace {

bool is_well_formed(const StripHeader& header) {
  const bool in_bytes =
      header.packing == PackingId::whole_bytes || header.packing == PackingId::zstd;
  return header.packing <= PackingId::table && header.width <= (in_bytes ? 8 : 0) &&
         (header.width & (header.width - 1)) == 0 && header.exponent <= max_exponent &&
         header.bits <= 64;
}

}  // namespace

const fb::Strip& StoredStrips::described(std::size_t index) const {
  expect(index < count_, "a record lacks one of its strips");
  return strips_[index];
}

StripHeader StoredStrips::header(std::size_t index) const {
  const fb::Strip& stored = described(index);
  return {stored.base(),
          stored.step(),
          EncodingId{static_cast<std::uint8_t>(stored.form() % 16)},
          PackingId{static_cast<std::uint8_t>(stored.form() / 16)},
          stored.width(),
          stored.exponent(),
          stored.bits(),
          stored.max_code(),
          stored.count()};
}

std::size_t StoredStrips::payload_bytes(std::size_t index) const { return described(index).size(); }

std::size_t StoredStrips::stored_bytes(std::size_t index) const {
  return sizeof(fb::Strip) + payload_bytes(index);
}

ByteView StoredStrips::unverified(std::size_t index) const {
  const fb::Strip& stored = described(index);
  expect(std::size_t{stored.offset()} + stored.size() + strip_overrun <= record_.payload().size(),
         "a column is shorter than it should be");
  return record_.payload().subspan(stored.offset(), stored.size());
}

Encoded StoredStrips::get(std::size_t index, std::size_t length) const {
  Encoded strip{header(index), unverified(index)};
  const fb::Strip& stored = strips_[index];
  const bool is_compressed = strip.header.packing == PackingId::zstd;
  record_.verify(Record::first_payload_part + index, [&] {
    expect(strip.data.empty() || checksum(strip.data) == stored.checksum(),
           "a column fails its checksum");
    expect(stored.offset() % 8 == 0 && is_well_formed(strip.header) &&
               (is_compressed || packing_of(strip.header).is_sound(strip)),
           "a column is malformed");
  });
  if (is_compressed) {
    strip.data = inflate(index, strip.data);
    strip.header.packing = PackingId::whole_bytes;
  }
  expect(strip.header.packing == PackingId::whole_bytes
             ? strip.data.size() >= length * strip.header.width
             : length == 0 || strip.header.count == length,
         "a column is shorter than it should be");
  return strip;
}

ByteView StoredStrips::inflate(std::size_t index, ByteView data) const {
  auto known = std::ranges::find(inflated_, index, [](const auto& each) { return each.first; });
  if (known == inflated_.end())
    known = inflated_.emplace(known, index, decompressed(data, strips_[index].checksum()));
  return ByteView{*known->second}.first(known->second->size() - strip_overrun);
}

std::vector<fb::Strip> describe(std::span<const StripWriter::Entry> entries, ByteView payload) {
  std::vector<fb::Strip> described;
  described.reserve(entries.size());
  for (const auto& [strip, offset, size] : entries) {
    described.emplace_back(size == 0 ? 0 : checksum(payload.subspan(offset, size)), strip.base,
                           strip.step, offset, size,
                           static_cast<int>(strip.encoding) + 16 * static_cast<int>(strip.packing),
                           strip.width, strip.exponent, strip.bits, strip.max_code, strip.count);
  }
  return described;
}

}  // namespace stemdb::storage
