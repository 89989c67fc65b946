#include "storage/columns/rows.h"

#include <algorithm>
#include <cstring>

namespace stemdb::storage {
namespace {

template <class T>
void append_range(std::vector<T>& out, const std::vector<T>& in, RowRange range) {
  out.insert(out.end(), in.begin() + range.begin, in.begin() + range.end);
}

template <class T>
void append_picked(std::vector<T>& out, const std::vector<T>& in,
                   std::span<const std::uint32_t> rows) {
  const std::size_t first = out.size();
  out.resize(first + rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) out[first + i] = in[rows[i]];
}

template <class KeyOf>
void sort_by(Rows& rows, KeyOf key_of) {
  std::size_t ordered = 1;
  while (ordered < rows.size() && key_of(ordered - 1) < key_of(ordered)) ++ordered;
  if (ordered >= rows.size()) return;

  std::vector<std::pair<decltype(key_of(0)), std::uint32_t>> keyed(rows.size());
  for (std::uint32_t row = 0; row < rows.size(); ++row) keyed[row] = {key_of(row), row};
  std::stable_sort(keyed.begin(), keyed.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<std::uint32_t> order(rows.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = keyed[i].second;
  Rows sorted{rows.columns.size()};
  sorted.append(rows, order);
  rows = std::move(sorted);
}

}  // namespace

std::size_t Column::count_present(RowRange range) const {
  const auto* flags = present_.data() + range.begin;
  if (range.size() == 0 || std::memchr(flags, 0, range.size()) == nullptr) return range.size();
  return std::count(flags, flags + range.size(), 1);
}

bool Column::all_of_size(RowRange range, std::size_t cell_bytes) const {
  std::uint32_t differences = 0;
  for (std::size_t row = range.begin; row < range.end; ++row) {
    differences |= (offsets_[row + 1] - offsets_[row]) ^ static_cast<std::uint32_t>(cell_bytes);
  }
  return differences == 0;
}

void Column::push(ByteView cell) {
  storage::append(data_, cell);
  present_.push_back(1);
  offsets_.push_back(static_cast<std::uint32_t>(data_.size()));
}

void Column::push_missing(std::size_t count) {
  present_.resize(present_.size() + count, 0);
  offsets_.resize(offsets_.size() + count, static_cast<std::uint32_t>(data_.size()));
}

std::uint8_t* Column::extend(std::size_t count, std::size_t cell_bytes) {
  const std::size_t start = data_.size();
  data_.resize(start + count * cell_bytes);
  if (count == 1) {
    present_.push_back(1);
    offsets_.push_back(static_cast<std::uint32_t>(data_.size()));
  } else {
    present_.resize(present_.size() + count, 1);
    offsets_.resize(offsets_.size() + count);
    std::uint32_t* ends = offsets_.data() + offsets_.size() - count;
    for (std::size_t i = 0; i < count; ++i) ends[i] = start + (i + 1) * cell_bytes;
  }
  return data_.data() + start;
}

void Column::append(const Column& other, RowRange range) {
  const std::uint32_t shift = offsets_.back() - other.offsets_[range.begin];
  const std::size_t first = offsets_.size();
  append_range(offsets_, other.offsets_, {range.begin + 1, range.end + 1});
  for (std::uint32_t& offset : std::span{offsets_}.subspan(first)) offset += shift;
  append_range(present_, other.present_, range);
  storage::append(data_, other.bytes(range));
}

void Column::append(const Column& other, std::span<const std::uint32_t> rows) {
  append_picked(present_, other.present_, rows);
  std::size_t start = data_.size();
  for (const std::uint32_t row : rows) {
    offsets_.push_back(offsets_.back() + other.offsets_[row + 1] - other.offsets_[row]);
  }
  data_.resize(offsets_.back());
  for (const std::uint32_t row : rows) {
    const ByteView cell = other.bytes({row, row + 1});
    std::copy(cell.begin(), cell.end(), data_.begin() + start);
    start += cell.size();
  }
}

std::size_t Rows::weight(RowRange range) const {
  std::size_t bytes = range.size() * 3 * sizeof(std::int64_t);
  for (const Column& column : columns) bytes += column.bytes(range).size();
  return bytes;
}

Extent Rows::extent(RowRange range) const {
  Extent extent{.rows = range.size(), .weight = weight(range)};
  for (std::size_t row = range.begin; row < range.end; ++row) {
    extent.include({times[row], times[row], std::max(times[row], ends[row]), ids[row], ids[row]});
  }
  return extent;
}

void Rows::append(const Rows& other, RowRange range) {
  append_range(ids, other.ids, range);
  append_range(times, other.times, range);
  append_range(ends, other.ends, range);
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i].append(other.columns[i], range);
}

void Rows::append(const Rows& other, std::span<const std::uint32_t> rows) {
  append_picked(ids, other.ids, rows);
  append_picked(times, other.times, rows);
  append_picked(ends, other.ends, rows);
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i].append(other.columns[i], rows);
}

void Rows::truncate(std::size_t size) {
  ids.resize(size);
  times.resize(size);
  ends.resize(size);
  for (Column& column : columns) column.truncate(size);
}

void Rows::widen(std::size_t column_count) {
  while (columns.size() < column_count) columns.emplace_back().push_missing(size());
}

void Rows::sort_by_position() {
  sort_by(*this, [this](std::size_t row) { return position(row); });
}

void Rows::sort_by_id() {
  sort_by(*this, [this](std::size_t row) { return ids[row]; });
}

}  // namespace stemdb::storage
