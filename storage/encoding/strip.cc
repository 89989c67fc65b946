#include "storage/encoding/strip.h"

#include <stdexcept>

#include "storage/encoding/compression.h"
#include "storage/system/bisect.h"

namespace stemdb::storage {

extern const RealEncoding decimals_encoding, single_bits_encoding, double_bits_encoding;

namespace {

// Reals take the first encoding that accepts them. The last of each table accepts any.
constexpr std::array real_encodings{&decimals_encoding, &single_bits_encoding,
                                    &double_bits_encoding};
constexpr std::array float_encodings{&single_bits_encoding, &double_bits_encoding};

bool counts_up(std::span<const std::int64_t> values) {
  const auto breaks = [](std::uint64_t a, std::uint64_t b) { return b - a != 1; };
  return values.size() >= 2 && values.front() < values.back() &&
         std::ranges::adjacent_find(values, breaks) == values.end();
}

}  // namespace

Integers::Integers(const Encoded& encoded)
    : encoded_(encoded), packing_(&packing_of(encoded.header)) {
  expect(encoded.header.encoding <= EncodingId::sequence, "a strip has the wrong encoding");
}

void Integers::decode(std::size_t first, std::size_t count, std::int64_t* out) const {
  auto* __restrict codes = reinterpret_cast<std::uint64_t*>(out);
  packing_->unpack(encoded_, first, count, codes);
  const auto base = static_cast<std::uint64_t>(encoded_.header.base);
  if (const std::uint64_t step = encoded_.header.step; step != 1) {
    for (std::size_t i = 0; i < count; ++i) codes[i] = base + step * codes[i];
  } else if (base != 0) {
    for (std::size_t i = 0; i < count; ++i) codes[i] += base;
  }
}

std::uint64_t Integers::code_from(std::int64_t value) const {
  const StripHeader& header = encoded_.header;
  if (value <= header.base) return 0;
  return (static_cast<std::uint64_t>(value) - header.base - 1) / header.step + 1;
}

void Integers::narrow(std::int64_t low, std::int64_t high, RowMask& rows) const {
  if (packing_->narrow != nullptr && encoded_.header.step != 0)
    packing_->narrow(encoded_, code_from(low), code_from(high), rows);
}

std::size_t Integers::find(std::size_t count, std::int64_t value) const {
  if (encoded_.header.encoding == EncodingId::sequence)
    return std::min(static_cast<std::size_t>(value) - encoded_.header.base, count);
  RowMask rows;
  rows.set_first(count);
  narrow(value, value, rows);
  for (std::size_t row = rows.next(0); row < count;) {
    std::array<std::int64_t, 64> values;
    const std::size_t size = std::min(values.size(), count - row);
    decode(row, size, values.data());
    const std::size_t found = std::find(values.data(), values.data() + size, value) - values.data();
    if (found < size) return row + found;
    row = rows.next(row + size);
  }
  return count;
}

std::size_t Integers::lower_bound(std::size_t count, std::int64_t value) const {
  if (encoded_.header.step == 0 || count == 0) return value <= encoded_.header.base ? 0 : count;
  const std::uint64_t code = code_from(value);
  if (encoded_.header.encoding == EncodingId::sequence) return std::min(code, count);
  if (packing_->lower_bound != nullptr)
    return std::min(packing_->lower_bound(encoded_, code), count);
  const auto is_below = [&](std::size_t i) { return packing_->fetch(encoded_, i) < code; };
  const std::size_t at = last_where(count, is_below);
  return at + (is_below(at) ? 1 : 0);
}

Reals::Reals(const Encoded& encoded) {
  for (const RealEncoding* encoding : real_encodings) {
    if (encoding->id == encoded.header.encoding) encoding_ = encoding;
  }
  expect(encoding_ != nullptr, "a strip has the wrong encoding");
  integers_.encoded_ = encoded;
  integers_.packing_ = &packing_of(encoded.header);
}

double Reals::operator[](std::size_t index) const {
  const std::int64_t integer = integers_[index];
  double value = 0;
  encoding_->decode({&integer, 1}, integers_.encoded_.header.exponent, &value, 1);
  return value;
}

void Reals::decode(std::size_t first, std::size_t count, double* out, std::size_t stride) const {
  if (count == 1) return void(*out = (*this)[first]);
  std::array<std::int64_t, 512> chunk;
  for (std::size_t done = 0; done < count; done += chunk.size()) {
    const std::size_t size = std::min(chunk.size(), count - done);
    integers_.decode(first + done, size, chunk.data());
    encoding_->decode({chunk.data(), size}, integers_.encoded_.header.exponent, out + done * stride,
                      stride);
  }
}

std::optional<Quantised> Reals::quantised() const {
  const auto grid = encoding_->grid(integers_.encoded_.header);
  return grid ? std::optional{Quantised{Codes{integers_.encoded_}, *grid}} : std::nullopt;
}

std::optional<Quantised> as_sketch(const Encoded& strip) {
  const StripHeader& header = strip.header;
  if (header.encoding != EncodingId::sketch) return std::nullopt;
  return Quantised{Codes{strip},
                   {std::bit_cast<double>(header.base), std::bit_cast<double>(header.step), 1}};
}

void StripWriter::close(const StripHeader& header, std::size_t offset) {
  entries_.push_back({header, offset, payload_.size() - offset});
  payload_.resize(padded(payload_.size()));
}

void StripWriter::pack(StripHeader header, Effort effort) {
  const std::size_t offset = payload_.size();
  pack_codes(codes_, std::min(effort, most_effort_), header, payload_);
  close(header, offset);
}

void StripWriter::add_integers(std::span<const std::int64_t> values, Effort effort) {
  if (!counts_up(values)) return pack(to_codes(values, codes_), effort);
  close({.base = values[0],
         .step = 1,
         .encoding = EncodingId::sequence,
         .count = static_cast<std::uint16_t>(values.size() <= UINT16_MAX ? values.size() : 0)},
        payload_.size());
}

const RealEncoding& StripWriter::add(std::span<const double> values,
                                     std::span<const RealEncoding* const> encodings,
                                     Effort effort) {
  for (const RealEncoding* encoding : encodings) {
    const std::optional<std::uint8_t> exponent = encoding->encode(values, integers_);
    if (!exponent) continue;
    StripHeader header = to_codes(integers_, codes_);
    header.encoding = encoding->id;
    header.exponent = *exponent;
    pack(header, effort);
    return *encoding;
  }
  throw std::logic_error("no encoding accepts the values");
}

bool StripWriter::add_reals(std::span<const double> values) {
  const RealEncoding& chosen = add(values, real_encodings, Effort::small);
  return chosen.grid(entries_.back().header).has_value();
}

void StripWriter::add_floats(std::span<const double> values) {
  add(values, float_encodings, Effort::whole_bytes);
}

void StripWriter::add_codes(std::span<const std::uint16_t> codes, std::int64_t base) {
  std::uint16_t greatest = 0;
  for (const std::uint16_t code : codes) greatest = std::max(greatest, code);
  codes_.assign(codes.begin(), codes.end());
  StripHeader header{.base = base, .step = 1};
  header.set_max(greatest);
  pack(header, Effort::small);
}

void StripWriter::add_sketch(std::span<const double> values, Effort effort) {
  codes_.resize(values.size());
  const auto [low, high] = std::ranges::minmax(values);
  const Grid grid = grid_over(low, high, 65536);
  for (std::size_t i = 0; i < values.size(); ++i) codes_[i] = cell_of(grid, values[i], 0xFFFF);
  StripHeader header{.base = std::bit_cast<std::int64_t>(grid.origin),
                     .step = std::bit_cast<std::uint64_t>(grid.step),
                     .encoding = EncodingId::sketch};
  header.set_max(0xFFFF);
  pack(header, effort);
}

void StripWriter::add_bytes(ByteView bytes, std::size_t most) {
  const std::size_t offset = payload_.size();
  const auto small = most == 0 ? std::nullopt : compressed(bytes, most, Level::for_text);
  append(payload_, small ? *small : bytes);
  close({.encoding = EncodingId::bytes,
         .packing = small ? PackingId::zstd : PackingId::whole_bytes,
         .width = 1},
        offset);
}

ByteView StripWriter::finish() {
  if (!entries_.empty()) payload_.resize(payload_.size() + strip_overrun);
  return payload_;
}

}  // namespace stemdb::storage
