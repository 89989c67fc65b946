// Up to 4096 rows, stored column by column and read in place.
#pragma once

#include <cstdint>
#include <span>

#include "storage/columns/layout.h"
#include "storage/columns/rows.h"
#include "storage/encoding/stored_strips.h"
#include "storage/records/record.h"

namespace stemdb::storage {

namespace fb {
struct Block;
}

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

/// One column's strips, after any that tells the rows that have a value. A strip is
/// verified when it is asked for. Valid while its Block is.
class BlockColumn {
 public:
  BlockColumn(const Block& block, std::size_t first, std::size_t end, bool complete = false);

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
  [[nodiscard]] Codes codes(std::size_t index) const { return Codes{strip(index, rows())}; }
  [[nodiscard]] ByteView bytes(std::size_t index) const { return strip(index, 0).data; }
  /// Empty if an empty strip stands in its place.
  [[nodiscard]] std::optional<Quantised> sketch(std::size_t index) const;

  [[nodiscard]] StripHeader header(std::size_t index) const;
  /// Only for prefetching.
  [[nodiscard]] ByteView unverified(std::size_t index) const;
  [[nodiscard]] Encoded strip(std::size_t index, std::size_t length) const;

  /// Payload and descriptions.
  [[nodiscard]] std::size_t stored_bytes() const;

 private:
  const Block* block_;
  std::size_t first_;
  std::size_t count_ = 0;
  bool complete_;  // No strip tells the rows that have a value.
  Presence presence_{false};
};

/// Starting a range of rows costs about as much as decoding this many.
inline constexpr std::size_t range_cost = 48;

/// For one thread at a time.
class Block {
 public:
  explicit Block(const Record& record);

  /// Of its record.
  [[nodiscard]] std::uint64_t key() const { return strips_.record().key(); }
  [[nodiscard]] std::size_t size() const { return rows_; }
  /// If so, its rows lie track by track (see tracks.h), and otherwise in order of position.
  [[nodiscard]] bool in_tracks() const { return in_tracks_; }
  [[nodiscard]] Integers ids() const { return Integers{strips_.get(0, rows_)}; }
  [[nodiscard]] Integers times() const { return Integers{strips_.get(1, rows_)}; }
  [[nodiscard]] std::size_t id_bytes() const { return strips_.payload_bytes(0); }
  [[nodiscard]] std::size_t time_bytes() const { return strips_.payload_bytes(1); }
  /// Its one strip holds end minus time.
  [[nodiscard]] BlockColumn durations() const { return {*this, 2, columns_[0]}; }
  [[nodiscard]] BlockColumn column(std::size_t number) const;

  /// Append to `out`.
  void decode(const Layout& layout, RowRange range, Rows& out) const;
  /// Only times, ends and those columns. The rest of `out`, ids included, stays as it is.
  void decode(const Layout& layout, const std::vector<bool>& wanted, RowRange range,
              Rows& out) const;
  /// With the ids.
  void decode_times(RowRange range, Rows& out) const;
  void decode_ids(RowRange range, Rows& out) const;

 private:
  friend class BlockColumn;
  Block(const Record& record, const fb::Block& head);

  void decode_spans(RowRange range, Rows& out) const;

  StoredStrips strips_;
  std::size_t rows_;
  bool in_tracks_;
  std::span<const std::uint32_t> columns_;
  ByteView complete_;
};

/// Appends the cells of `range` to `out`.
void decode_column(const BlockColumn& column, const ColumnType& type, RowRange range, Column& out);

}  // namespace stemdb::storage
