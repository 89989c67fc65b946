#include "storage/columns/block.h"

#include <algorithm>
#include <utility>

#include "records_generated.h"
#include "stemdb/time.h"
#include "storage/columns/codecs.h"
#include "storage/records/flat.h"
#include "storage/system/bytes.h"

namespace stemdb::storage {

std::size_t Presence::rank(std::size_t row) const {
  if (words_ == nullptr) return all_ ? row : 0;
  std::size_t count = 0;
  for (std::size_t word = 0; word < row / 64; ++word) count += std::popcount(words_[word]);
  if (row % 64 != 0) count += std::popcount(words_[row / 64] << (64 - row % 64));
  return count;
}

BlockColumn::BlockColumn(const Block& block, std::size_t first, std::size_t end, bool complete)
    : block_(&block), first_(complete ? first : first + 1), complete_(complete) {
  if (first == end) return;
  count_ = end - first_;
  if (complete || block.strips_.payload_bytes(first) == 0) {
    presence_ = Presence{true};
  } else {
    const Encoded words = block.strips_.get(first, divide_up(block.size(), 64) * 8);
    expect(words.header.width == 1, "a block is malformed");
    presence_ = Presence{view_as<std::uint64_t>(words.data).data()};
  }
}

std::size_t BlockColumn::rows() const { return block_->size(); }

Encoded BlockColumn::strip(std::size_t index, std::size_t length) const {
  expect(index < count_, "a block lacks part of a column");
  return block_->strips_.get(first_ + index, length);
}

ByteView BlockColumn::unverified(std::size_t index) const {
  return block_->strips_.unverified(first_ + index);
}

StripHeader BlockColumn::header(std::size_t index) const {
  expect(index < count_, "a block lacks part of a column");
  return block_->strips_.header(first_ + index);
}

std::optional<Quantised> BlockColumn::sketch(std::size_t index) const {
  if (header(index).encoding == EncodingId::bytes) return std::nullopt;
  return as_sketch(strip(index, rows()));
}

std::size_t BlockColumn::stored_bytes() const {
  if (presence_.none()) return 0;
  std::size_t bytes = 0;
  for (std::size_t i = complete_ ? first_ : first_ - 1; i < first_ + count_; ++i)
    bytes += block_->strips_.stored_bytes(i);
  return bytes;
}

Block::Block(const Record& record) : Block(record, head_of<fb::Block>(record)) {}

Block::Block(const Record& record, const fb::Block& head)
    : strips_(record, span_of(head.strips()).data(), head.strips()->size()),
      rows_(head.rows()),
      in_tracks_(head.in_tracks()),
      columns_(span_of(head.columns())),
      complete_(span_of(head.complete())) {
  record.verify(Record::head_meaning, [&] {
    expect(rows_ > 0 && rows_ <= max_block_rows && !columns_.empty() && columns_.front() >= 2 &&
               std::ranges::is_sorted(columns_) && columns_.back() == strips_.size(),
           "a block is malformed");
  });
}

BlockColumn Block::column(std::size_t number) const {
  if (number + 1 >= columns_.size()) return {*this, 0, 0};
  return {*this, columns_[number], columns_[number + 1],
          number / 8 < complete_.size() && (complete_[number / 8] >> number % 8 & 1) != 0};
}

void Block::decode_times(RowRange range, Rows& out) const {
  decode_ids(range, out);
  decode_spans(range, out);
}

void Block::decode_ids(RowRange range, Rows& out) const {
  const std::size_t first = out.ids.size();
  out.ids.resize(first + range.size());
  ids().decode(range.begin, range.size(), reinterpret_cast<std::int64_t*>(out.ids.data() + first));
}

void Block::decode_spans(RowRange range, Rows& out) const {
  const std::size_t first = out.times.size();
  out.times.resize(first + range.size());
  out.ends.resize(first + range.size(), no_end);
  const auto out_times = std::span{out.times}.subspan(first);
  const auto out_ends = std::span{out.ends}.subspan(first);
  constexpr std::int64_t earliest = earliest_time.time_since_epoch().count();
  constexpr std::int64_t latest = latest_time.time_since_epoch().count();

  times().decode(range.begin, range.size(), out_times.data());
  std::uint64_t signs = 0;
  for (const std::uint64_t time : out_times) signs |= (time - earliest) | (latest - time);
  expect(signs >> 63 == 0, "a time is out of range");
  const BlockColumn ends = durations();
  if (ends.presence().none()) return;
  ends.integers(0).decode(range.begin, range.size(), out_ends.data());
  for (std::size_t i = 0; i < range.size(); ++i) {
    const std::int64_t duration = std::exchange(out_ends[i], no_end);
    if (!ends.presence().has(range.begin + i)) continue;
    expect(duration >= 0 && duration <= latest - out_times[i], "a time is out of range");
    out_ends[i] = out_times[i] + duration;
  }
}

void Block::decode(const Layout& layout, RowRange range, Rows& out) const {
  decode_times(range, out);
  for (std::size_t i = 0; i < layout.size(); ++i) {
    decode_column(column(i), layout[i], range, out.columns[i]);
  }
}

void Block::decode(const Layout& layout, const std::vector<bool>& wanted, RowRange range,
                   Rows& out) const {
  decode_spans(range, out);
  for (std::size_t i = 0; i < layout.size(); ++i) {
    if (wanted[i]) decode_column(column(i), layout[i], range, out.columns[i]);
  }
}

void decode_column(const BlockColumn& column, const ColumnType& type, RowRange range, Column& out) {
  if (column.presence().none()) return out.push_missing(range.size());
  codec_for(type.shape).decode(column, type, range, out);
}

}  // namespace stemdb::storage
