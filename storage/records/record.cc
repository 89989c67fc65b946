#include "storage/records/record.h"

#include <cstring>

#include "storage/system/bytes.h"

namespace stemdb::storage {

// A value is the head's size in 8 bytes, the head and the payload, each padded to 8. LMDB aligns
// values only as long as all their sizes are multiples of 8.
constexpr std::size_t prefix_size = sizeof(std::uint64_t);

Record::Record(Ref ref, ByteView value, VerifiedMemo* memo) : memo_(memo), key_(ref.key) {
  const auto address = reinterpret_cast<std::uintptr_t>(value.data());
  tag_ = static_cast<std::uint32_t>((ref.checksum ^ address * 0x9E3779B97F4A7C15) >> 32);
  expect(address % 8 == 0 && value.size() % 8 == 0 && !value.empty(), "a record is misplaced");
  const std::uint64_t head_size = view_as<std::uint64_t>(value)[0];
  expect(head_size <= value.size() - prefix_size, "a record is shorter than it says");
  head_ = value.subspan(prefix_size, head_size);
  payload_ = value.subspan(prefix_size + padded(head_size));
  verify(head_checksum, [&] {
    expect(checksum(value.first(prefix_size + head_size)) == ref.checksum,
           "a record fails its checksum");
  });
}

std::optional<std::uint64_t> Record::checksum_of(ByteView value) {
  std::uint64_t head_size = 0;
  if (value.size() < prefix_size) return std::nullopt;
  std::memcpy(&head_size, value.data(), prefix_size);
  if (head_size > value.size() - prefix_size) return std::nullopt;
  return checksum(value.first(prefix_size + head_size));
}

Bytes Record::encode(ByteView head, ByteView payload, std::uint64_t& checksum) {
  Bytes value;
  value.reserve(prefix_size + padded(head.size()) + padded(payload.size()));
  append(value, bytes_of_one(std::uint64_t{head.size()}));
  append(value, head);
  checksum = storage::checksum(value);
  value.resize(padded(value.size()));
  append(value, payload);
  value.resize(padded(value.size()));
  return value;
}

}  // namespace stemdb::storage
