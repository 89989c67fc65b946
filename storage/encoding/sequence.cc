// Integers that count up by one from `base`, in no bytes at all.
#include <algorithm>

#include "storage/encoding/encoding.h"

namespace stemdb::storage {
namespace sequence {
namespace {

std::optional<StripHeader> analyse(std::span<const std::int64_t> values, Digits& /*digits*/) {
  const auto breaks = [](std::uint64_t a, std::uint64_t b) { return b - a != 1; };
  if (values.size() < 2 || std::ranges::adjacent_find(values, breaks) != values.end())
    return std::nullopt;
  return StripHeader{.base = values[0], .step = 1};
}

std::int64_t fetch(const Encoded& strip, std::size_t index) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(strip.header.base) + index);
}

void decode(const Encoded& strip, std::size_t first, std::size_t count,
            std::int64_t* __restrict out, std::size_t stride) {
  for (std::size_t i = 0; i < count; ++i) out[i * stride] = fetch(strip, first + i);
}

std::size_t find(const Encoded& strip, std::size_t count, std::int64_t value) {
  return std::min(static_cast<std::size_t>(value) - strip.header.base, count);
}

}  // namespace
}  // namespace sequence

extern const Encoding<std::int64_t> sequence_encoding{
    EncodingId::sequence, sequence::analyse, [](auto, const Digits&, const StripHeader&, Bytes&) {},
    sequence::decode,     sequence::fetch,   sequence::find};

}  // namespace stemdb::storage
