// Up to 4096 rows in order of time and id, stored column by column and read in place.
#pragma once

#include <cstdint>
#include <span>

#include "storage/columns/layout.h"
#include "storage/columns/rows.h"
#include "storage/encoding/strip.h"
#include "storage/records/record.h"

namespace stemdb::storage {

namespace fb {
struct Strip;
}

inline constexpr std::size_t max_block_rows = 4096;

/// A kernel may read this far past the end of any strip.
inline constexpr std::size_t strip_overrun = 128;

/// Which rows have a value.
class Presence {
 public:
  explicit Presence(bool all) : all_(all) {}
  explicit Presence(const std::uint64_t* words) : words_(words) {}

  [[nodiscard]] bool all() const { return all_; }
  [[nodiscard]] bool none() const { return !all_ && words_ == nullptr; }
  /// One bit a row. Null if all rows have a value or none has.
  [[nodiscard]] const std::uint64_t* words() const { return words_; }

  [[nodiscard]] bool has(std::size_t row) const {
    return words_ == nullptr ? all_ : (words_[row / 64] >> row % 64 & 1) != 0;
  }
  /// How many rows before `row` have a value.
  [[nodiscard]] std::size_t rank(std::size_t row) const;

 private:
  const std::uint64_t* words_ = nullptr;
  bool all_ = false;
};

class Block;

/// One column's strips, after the first, which tells the rows that have a value. A strip is
/// verified when it is asked for. Valid while its Block is.
class BlockColumn {
 public:
  BlockColumn(const Block& block, std::size_t first, std::size_t end);

  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] const Presence& presence() const { return presence_; }
  [[nodiscard]] std::size_t strip_count() const { return count_; }

  /// A strip, as what StripWriter added. These throw damaged if it is something else, or is too
  /// short for the block's rows or for `length`.
  [[nodiscard]] Integers integers(std::size_t index) const {
    return Integers{strip(index, rows())};
  }
  [[nodiscard]] Reals reals(std::size_t index, std::size_t length) const {
    return Reals{strip(index, length)};
  }
  [[nodiscard]] Codes codes(std::size_t index) const { return Codes::of(strip(index, rows())); }
  [[nodiscard]] ByteView bytes(std::size_t index) const { return strip(index, 0).data; }
  /// Empty if an empty strip stands in its place.
  [[nodiscard]] std::optional<Quantised> sketch(std::size_t index) const;

  /// Payload and descriptions.
  [[nodiscard]] std::size_t stored_bytes() const;

 private:
  [[nodiscard]] Encoded strip(std::size_t index, std::size_t length) const;

  const Block* block_;
  std::size_t first_;
  std::size_t count_ = 0;
  Presence presence_{false};
};

class Block {
 public:
  explicit Block(const Record& record);

  [[nodiscard]] std::size_t size() const { return rows_; }
  [[nodiscard]] Integers ids() const { return Integers{strip(0, rows_)}; }
  [[nodiscard]] Integers times() const { return Integers{strip(1, rows_)}; }
  /// Its one strip holds end minus time.
  [[nodiscard]] BlockColumn durations() const { return {*this, 2, columns_[0]}; }
  [[nodiscard]] BlockColumn column(std::size_t number) const;

  /// Append to `out`.
  void decode(const Layout& layout, RowRange range, Rows& out) const;
  void decode_times(RowRange range, Rows& out) const;

 private:
  friend class BlockColumn;
  [[nodiscard]] Encoded strip(std::size_t index, std::size_t length) const;

  Record record_;
  std::size_t rows_;
  const fb::Strip* strips_;
  std::span<const std::uint32_t> columns_;
};

/// Appends the cells of `range` to `out`.
void decode_column(const BlockColumn& column, const ColumnType& type, RowRange range, Column& out);

/// How much of a block the rows would fill: by their number, or by their largest column.
double fullness(const Rows& rows, const Layout& layout, RowRange range);

class RecordWriter;

/// The rows are in order of position, and are a single one or fill at most a block.
Ref put_block(RecordWriter& writer, const Rows& rows, const Layout& layout, RowRange range);

}  // namespace stemdb::storage
