#include "storage/encoding/strip.h"

#include <stdexcept>

namespace stemdb::storage {

extern const Encoding<std::int64_t> sequence_encoding, integers_encoding;
extern const Encoding<double> decimals_encoding, single_bits_encoding, double_bits_encoding;

namespace {

// A strip takes the first encoding that accepts its values. The last of each table accepts any.
constexpr std::array integer_encodings{&sequence_encoding, &integers_encoding};
constexpr std::array real_encodings{&decimals_encoding, &single_bits_encoding,
                                    &double_bits_encoding};
constexpr std::array float_encodings{&single_bits_encoding, &double_bits_encoding};

const auto& encodings_of(std::int64_t /*type*/) { return integer_encodings; }
const auto& encodings_of(double /*type*/) { return real_encodings; }

}  // namespace

template <class T>
Strip<T>::Strip(const Encoded& encoded) : encoded_(encoded) {
  for (const Encoding<T>* encoding : encodings_of(T{})) {
    if (encoding->id == encoded.header.encoding) encoding_ = encoding;
  }
  expect(encoding_ != nullptr, "a strip has the wrong encoding");
}

template <class T>
std::optional<Quantised> Strip<T>::quantised() const {
  const auto grid = encoding_->grid != nullptr ? encoding_->grid(encoded_.header) : std::nullopt;
  if (!grid) return std::nullopt;
  return Quantised{encoded_.header.width == 0 ? Codes{} : Codes::of(encoded_), *grid};
}

template class Strip<std::int64_t>;
template class Strip<double>;

std::optional<Quantised> as_sketch(const Encoded& strip) {
  const StripHeader& header = strip.header;
  if (header.encoding != EncodingId::sketch || header.width != 2) return std::nullopt;
  return Quantised{Codes::of(strip),
                   {std::bit_cast<double>(header.base), std::bit_cast<double>(header.step), 1}};
}

void StripWriter::close(const StripHeader& header, std::size_t offset) {
  entries_.push_back({header, offset, payload_.size() - offset});
  payload_.resize(padded(payload_.size()));
}

template <class T>
const Encoding<T>& StripWriter::add(std::span<const T> values,
                                    std::span<const Encoding<T>* const> encodings) {
  for (const Encoding<T>* encoding : encodings) {
    std::optional<StripHeader> header = encoding->analyse(values, digits_);
    if (!header) continue;
    header->encoding = encoding->id;
    const std::size_t offset = payload_.size();
    encoding->encode(values, digits_, *header, payload_);
    close(*header, offset);
    return *encoding;
  }
  throw std::logic_error("no encoding accepts the values");
}

void StripWriter::add_integers(std::span<const std::int64_t> values) {
  add<std::int64_t>(values, integer_encodings);
}

bool StripWriter::add_reals(std::span<const double> values) {
  const Encoding<double>& chosen = add<double>(values, real_encodings);
  return chosen.grid != nullptr && chosen.grid(entries_.back().header);
}

void StripWriter::add_floats(std::span<const double> values) {
  add<double>(values, float_encodings);
}

template <class Code, class CodeAt>
void StripWriter::add_plain(StripHeader header, std::size_t count, CodeAt code_at) {
  header.width = sizeof(Code);
  const std::size_t offset = payload_.size();
  payload_.resize(offset + count * sizeof(Code));
  auto* __restrict codes = reinterpret_cast<Code*>(payload_.data() + offset);
  for (std::size_t i = 0; i < count; ++i) codes[i] = static_cast<Code>(code_at(i));
  close(header, offset);
}

void StripWriter::add_codes(std::span<const std::uint16_t> codes) {
  StripHeader header{.step = 1};
  for (const std::uint16_t code : codes) header.max_code = std::max(header.max_code, code);
  const auto code_at = [=](std::size_t i) { return codes[i]; };
  if (header.max_code > 0xFF) return add_plain<std::uint16_t>(header, codes.size(), code_at);
  add_plain<std::uint8_t>(header, codes.size(), code_at);
}

void StripWriter::add_sketch(std::span<const double> values) {
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  const Grid grid = grid_over(*low, *high, 65536);
  add_plain<std::uint16_t>({.base = std::bit_cast<std::int64_t>(grid.origin),
                            .step = std::bit_cast<std::uint64_t>(grid.step),
                            .encoding = EncodingId::sketch,
                            .max_code = 0xFFFF},
                           values.size(),
                           [=](std::size_t i) { return cell_of(grid, values[i], 0xFFFF); });
}

void StripWriter::add_bytes(ByteView bytes) {
  const std::size_t offset = payload_.size();
  append(payload_, bytes);
  close({.encoding = EncodingId::bytes, .width = 1}, offset);
}

}  // namespace stemdb::storage
