#include "storage/columns/block.h"

#include <algorithm>

#include "records_generated.h"
#include "stemdb/time.h"
#include "storage/columns/codecs.h"
#include "storage/records/flat.h"
#include "storage/system/checksum.h"

namespace stemdb::storage {
namespace {

void expect_sound(const fb::Block& block, std::size_t payload_size) {
  const auto strips = span_of(block.strips());
  const auto columns = span_of(block.columns());
  expect(block.rows() > 0 && block.rows() <= max_block_rows && !columns.empty() &&
             columns.front() >= 2 && std::is_sorted(columns.begin(), columns.end()) &&
             columns.back() == strips.size(),
         "a block is malformed");
  for (const fb::Strip& strip : strips) {
    expect(strip.offset() % 8 == 0 &&
               std::size_t{strip.offset()} + strip.size() + strip_overrun <= payload_size &&
               strip.width() <= 8 && (strip.width() & (strip.width() - 1)) == 0 &&
               strip.exponent() <= max_exponent && strip.encoding() <= fb::Encoding::MAX,
           "a block is malformed");
  }
}

}  // namespace

std::size_t Presence::rank(std::size_t row) const {
  if (words_ == nullptr) return all_ ? row : 0;
  std::size_t count = 0;
  for (std::size_t word = 0; word < row / 64; ++word) count += std::popcount(words_[word]);
  if (row % 64 != 0) count += std::popcount(words_[row / 64] << (64 - row % 64));
  return count;
}

BlockColumn::BlockColumn(const Block& block, std::size_t first, std::size_t end)
    : block_(&block), first_(first + 1) {
  if (first == end) return;
  count_ = end - first_;
  if (block.strips_[first].size() == 0) {
    presence_ = Presence{true};
  } else {
    const Strip words = block.strip(first, divide_up(block.size(), 64) * 8);
    expect(words.width == 1, "a block is malformed");
    presence_ = Presence{view_as<std::uint64_t>(words.data).data()};
  }
}

std::size_t BlockColumn::rows() const { return block_->size(); }

Strip BlockColumn::strip(std::size_t index, std::size_t length) const {
  expect(index < count_, "a block lacks part of a column");
  return block_->strip(first_ + index, length);
}

std::size_t BlockColumn::stored_bytes() const {
  if (presence_.none()) return 0;
  std::size_t bytes = 0;
  for (const auto& strip : std::span{block_->strips_ + first_ - 1, count_ + 1}) {
    bytes += sizeof strip + strip.size();
  }
  return bytes;
}

Block::Block(const Record& record) : record_(record) {
  const auto& head = head_of<fb::Block>(record);
  record.verify(Record::head_meaning, [&] { expect_sound(head, record.payload().size()); });
  rows_ = head.rows();
  strips_ = span_of(head.strips()).data();
  columns_ = span_of(head.columns());
}

BlockColumn Block::column(std::size_t number) const {
  if (number + 1 >= columns_.size()) return {*this, 0, 0};
  return {*this, columns_[number], columns_[number + 1]};
}

Strip Block::strip(std::size_t index, std::size_t length) const {
  const fb::Strip& stored = strips_[index];
  expect(stored.size() >= length * stored.width() &&
             std::size_t{stored.offset()} + stored.size() <= record_.payload().size(),
         "a column is shorter than it should be");
  const ByteView data = record_.payload().subspan(stored.offset(), stored.size());
  if (!data.empty()) {
    record_.verify(Record::first_payload_part + index, [&] {
      expect(checksum(data) == stored.checksum(), "a column fails its checksum");
    });
  }
  return {
      data,           stored.base(),     stored.step(),    static_cast<Encoding>(stored.encoding()),
      stored.width(), stored.exponent(), stored.max_code()};
}

void Block::decode_times(RowRange range, Rows& out) const {
  const std::size_t first = out.size();
  out.ids.resize(first + range.size());
  out.times.resize(first + range.size());
  out.ends.resize(first + range.size(), no_end);
  std::uint64_t* out_ids = out.ids.data() + first;
  std::int64_t* out_times = out.times.data() + first;
  std::int64_t* out_ends = out.ends.data() + first;
  constexpr std::int64_t earliest = earliest_time.time_since_epoch().count();
  constexpr std::int64_t latest = latest_time.time_since_epoch().count();

  ids().for_each(range.begin, range.size(),
                 [=](std::size_t i, std::int64_t id) { out_ids[i] = id; });
  times().for_each(range.begin, range.size(), [=](std::size_t i, std::int64_t time) {
    expect(earliest <= time && time <= latest, "a time is out of range");
    out_times[i] = time;
  });
  const BlockColumn ends = durations();
  if (ends.presence().none()) return;
  ends.strip(0, rows_).for_each(
      range.begin, range.size(), [&](std::size_t i, std::int64_t duration) {
        if (!ends.presence().has(range.begin + i)) return;
        expect(duration >= 0 && duration <= latest - out_times[i], "a time is out of range");
        out_ends[i] = out_times[i] + duration;
      });
}

void Block::decode(const Layout& layout, RowRange range, Rows& out) const {
  decode_times(range, out);
  for (std::size_t i = 0; i < layout.size(); ++i) {
    decode_column(column(i), layout[i], range, out.columns[i]);
  }
}

void decode_column(const BlockColumn& column, const ColumnType& type, RowRange range, Column& out) {
  if (column.presence().none()) return out.push_missing(range.size());
  codec_for(type.shape).decode(column, type, range, out);
}

}  // namespace stemdb::storage
