// The arrays that blocks are made of, whatever their encoding.
#pragma once

#include <array>

#include "storage/encoding/codes.h"

namespace stemdb::storage {

/// A view of encoded values. T is std::int64_t or double.
template <class T>
class Strip {
 public:
  Strip() = default;
  /// Throws damaged unless the strip is in an encoding of T.
  explicit Strip(const Encoded& encoded);

  T operator[](std::size_t index) const { return encoding_->fetch(encoded_, index); }

  /// Writes `count` values to `out`, `stride` apart.
  void decode(std::size_t first, std::size_t count, T* out, std::size_t stride = 1) const {
    if (count != 1) return encoding_->decode(encoded_, first, count, out, stride);
    *out = (*this)[first];
  }

  /// Calls visit(i, value i) for each i below `count`.
  template <class Visit>
  void for_each(std::size_t count, Visit visit) const {
    std::array<T, 256> chunk;
    for (std::size_t first = 0; first < count; first += chunk.size()) {
      const std::size_t size = std::min(chunk.size(), count - first);
      decode(first, size, chunk.data());
      for (std::size_t i = 0; i < size; ++i) visit(first + i, chunk[i]);
    }
  }

  /// For integers: where the first `count` values have `value`, or else `count`.
  [[nodiscard]] std::size_t find(std::size_t count, T value) const {
    return encoding_->find(encoded_, count, value);
  }
  /// Empty unless a kernel can scan the strip itself.
  [[nodiscard]] std::optional<Quantised> quantised() const;
  [[nodiscard]] std::size_t stored_bytes() const { return encoded_.data.size(); }

 private:
  Encoded encoded_;
  const Encoding<T>* encoding_ = nullptr;
};

using Integers = Strip<std::int64_t>;
using Reals = Strip<double>;

/// Empty if the strip is not one that StripWriter::add_sketch() wrote.
std::optional<Quantised> as_sketch(const Encoded& strip);

/// Collects a block's strips and their bytes.
class StripWriter {
 public:
  struct Entry {
    StripHeader header;
    std::size_t offset;
    std::size_t size;
  };

  void add_integers(std::span<const std::int64_t> values);
  /// Returns whether the strip is quantised().
  bool add_reals(std::span<const double> values);
  /// For reals that are seldom short decimals: it does not look for any.
  void add_floats(std::span<const double> values);

  /// These are not encoded, since kernels and readers take them in place.
  void add_codes(std::span<const std::uint16_t> codes);
  /// Two bytes a value, on a grid over their range.
  void add_sketch(std::span<const double> values);
  void add_bytes(ByteView bytes);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  Bytes& payload() { return payload_; }

 private:
  template <class T>
  const Encoding<T>& add(std::span<const T> values, std::span<const Encoding<T>* const> encodings);
  template <class Code, class CodeAt>
  void add_plain(StripHeader header, std::size_t count, CodeAt code_at);
  /// Makes a strip of the payload from `offset` on.
  void close(const StripHeader& header, std::size_t offset);

  std::vector<Entry> entries_;
  Bytes payload_;
  Digits digits_;
};

}  // namespace stemdb::storage
