#include "storage/lmdb/seal.h"

#include <fmt/core.h>

#include <cstring>

#include "storage/system/bytes.h"

namespace stemdb::storage {
namespace {

constexpr std::uint32_t magic = 0x4D455453;  // "STEM"

// The first three members keep their place and meaning in every format version.
struct Header {
  std::uint64_t checksum;  // Of all that follows it.
  std::uint32_t magic;
  std::uint32_t version;
  std::uint64_t stamp;
  std::uint64_t next_key;
};

}  // namespace

Bytes encode_seal(const Seal& seal) {
  Bytes value;
  append(value, bytes_of_one(Header{0, magic, seal.version, seal.stamp, seal.next_key}));
  append(value, seal.root);
  value.resize(padded(value.size()));
  const std::uint64_t sum = checksum(ByteView{value}.subspan(sizeof(Header::checksum)));
  std::memcpy(value.data(), &sum, sizeof sum);
  return value;
}

std::optional<Seal> decode_seal(ByteView value) {
  Header header{};
  if (value.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, value.data(), sizeof header);
  if (header.magic != magic || header.checksum != checksum(value.subspan(sizeof header.checksum))) {
    return std::nullopt;
  }
  if (header.version > format_version) {
    throw Error(ErrorCode::unsupported_format,
                fmt::format("the store has format version {}, and this release of stemdb reads "
                            "versions up to {}; upgrade stemdb",
                            header.version, format_version));
  }
  return Seal{header.stamp, header.next_key, value.subspan(sizeof header), header.version};
}

}  // namespace stemdb::storage
