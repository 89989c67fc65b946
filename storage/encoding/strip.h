// The arrays that blocks are made of, whatever their encoding and packing.
#pragma once

#include <array>

#include "storage/encoding/codes.h"

namespace stemdb::storage {

/// A view of encoded integers.
class Integers {
 public:
  Integers() = default;
  /// Throws damaged unless the strip holds integers.
  explicit Integers(const Encoded& encoded);

  std::int64_t operator[](std::size_t index) const {
    return value_of(packing_->fetch(encoded_, index));
  }
  void decode(std::size_t first, std::size_t count, std::int64_t* out) const;

  /// Calls visit(i, value first + i) for each i below the size of `range`.
  template <class Visit>
  void for_each(RowRange range, Visit visit) const {
    std::array<std::int64_t, 512> chunk;
    for (std::size_t done = 0; done < range.size(); done += chunk.size()) {
      const std::size_t size = std::min(chunk.size(), range.size() - done);
      decode(range.begin + done, size, chunk.data());
      for (std::size_t i = 0; i < size; ++i) visit(done + i, chunk[i]);
    }
  }

  /// Where a block's `count` rows have `value`, or else `count`.
  [[nodiscard]] std::size_t find(std::size_t count, std::int64_t value) const;
  /// If all `count` values ascend: the first that is `value` or more, or else `count`.
  [[nodiscard]] std::size_t lower_bound(std::size_t count, std::int64_t value) const;
  /// Of a block's `count` rows: calls visit(chunk, low, high) with a range that covers each of
  /// `chunks`. It does nothing, and returns false, if it cannot do so without decoding the values.
  template <class Visit>
  bool bound_chunks(std::size_t count, std::uint64_t chunks, CodeBuffer& buffer,
                    Visit visit) const {
    if (encoded_.header.packing != PackingId::frames) return false;
    RowMask rows;
    rows.set_first(count);
    rows.chunks &= chunks;
    packing_->unpack_rows(encoded_, rows, buffer.codes.data());
    std::fill_n(&buffer.codes[count], 64, buffer.codes[count - 1]);
    const unsigned shift = encoded_.header.shift();
    for_each_bit(rows.chunks, [&](std::size_t chunk) {
      // As signed numbers, whose least and greatest SSE2 can find.
      std::int16_t least = INT16_MAX;
      std::int16_t greatest = INT16_MIN;
      for (const std::uint16_t code : std::span{buffer.codes}.subspan(chunk * 64, 64)) {
        least = std::min(least, static_cast<std::int16_t>(code ^ 0x8000));
        greatest = std::max(greatest, static_cast<std::int16_t>(code ^ 0x8000));
      }
      visit(chunk, value_of(static_cast<std::uint64_t>(least + 0x8000) << shift),
            value_of(static_cast<std::uint64_t>(greatest + 0x8000) << shift | first_bits(shift)));
    });
    return true;
  }
  /// Removes rows whose value is not from `low` to `high`, as far as that is quicker than decoding.
  void narrow(std::int64_t low, std::int64_t high, RowMask& rows) const;

 private:
  friend class Reals;

  [[nodiscard]] std::int64_t value_of(std::uint64_t code) const {
    return static_cast<std::int64_t>(encoded_.header.base + encoded_.header.step * code);
  }
  /// The least code whose value is `value` or more. The step is not 0.
  [[nodiscard]] std::uint64_t code_from(std::int64_t value) const;

  Encoded encoded_;
  const Packing* packing_ = nullptr;
};

/// A view of encoded reals.
class Reals {
 public:
  /// Throws damaged unless the strip holds reals.
  explicit Reals(const Encoded& encoded);

  double operator[](std::size_t index) const;
  /// Writes `count` values to `out`, `stride` apart.
  void decode(std::size_t first, std::size_t count, double* out, std::size_t stride = 1) const;

  /// Empty unless a kernel can scan the strip's own codes.
  [[nodiscard]] std::optional<Quantised> quantised() const;

 private:
  Integers integers_;
  const RealEncoding* encoding_ = nullptr;
};

/// Empty if the strip is not one that StripWriter::add_sketch() wrote.
std::optional<Quantised> as_sketch(const Encoded& strip);

/// Collects a record's strips and their bytes.
class StripWriter {
 public:
  struct Entry {
    StripHeader header;
    std::size_t offset;
    std::size_t size;
  };

  /// For the integers and reals that follow.
  void limit_effort(Effort most) { most_effort_ = most; }

  void add_integers(std::span<const std::int64_t> values, Effort effort = Effort::small);
  /// Returns whether the strip is quantised().
  bool add_reals(std::span<const double> values);
  /// For many reals that are seldom short decimals: it does not look for any.
  void add_floats(std::span<const double> values);
  /// Integers by their codes, for kernels to compare as they are.
  void add_codes(std::span<const std::uint16_t> codes, std::int64_t base = 0);
  /// 16 bits for each value, on a grid over their range.
  void add_sketch(std::span<const double> values, Effort effort);
  /// They are compressed if that leaves at most `most`.
  void add_bytes(ByteView bytes, std::size_t most = 0);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Of the payload so far.
  [[nodiscard]] std::size_t size() const { return payload_.size(); }
  /// With room for a reader to overrun. Nothing more can be added.
  ByteView finish();

 private:
  const RealEncoding& add(std::span<const double> values,
                          std::span<const RealEncoding* const> encodings, Effort effort);
  /// Makes a strip of `codes_`.
  void pack(StripHeader header, Effort effort);
  /// Makes a strip of the payload from `offset` on.
  void close(const StripHeader& header, std::size_t offset);

  std::vector<Entry> entries_;
  Bytes payload_;
  Effort most_effort_ = Effort::small;
  std::vector<std::int64_t> integers_;
  std::vector<std::uint64_t> codes_;
};

}  // namespace stemdb::storage
