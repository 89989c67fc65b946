#include "storage/columns/rows.h"

#include <algorithm>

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
  T* __restrict picked = out.data() + first;
  for (std::size_t i = 0; i < rows.size(); ++i) picked[i] = in[rows[i]];
}

void rearrange(Rows& rows, const Order& order) {
  if (std::ranges::is_sorted(order)) return;
  Rows sorted{rows.columns.size()};
  sorted.append(rows, order);
  rows = std::move(sorted);
}

}  // namespace

std::size_t Rows::weight(RowRange range) const {
  std::size_t bytes = range.size() * 3 * sizeof(std::int64_t);
  for (const Column& column : columns) bytes += column.bytes(range).size();
  return bytes;
}

Extent Rows::extent(RowRange range) const {
  Extent extent{.rows = range.size(), .weight = weight(range)};
  for (std::size_t row = range.begin; row < range.end; ++row) {
    extent.include({times[row], times[row], last_moment(row), ids[row], ids[row]});
  }
  return extent;
}

void Rows::append(const Rows& other, RowRange range) {
  append_range(ids, other.ids, range);
  append_range(times, other.times, range);
  append_range(ends, other.ends, range);
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i].append(other.columns[i], range);
}

void Rows::append_times(const Rows& other, std::span<const std::uint32_t> rows) {
  append_picked(ids, other.ids, rows);
  append_picked(times, other.times, rows);
  append_picked(ends, other.ends, rows);
}

void Rows::append(const Rows& other, std::span<const std::uint32_t> rows) {
  append_times(other, rows);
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

// Ids mostly follow time, and are quicker to sort by.
void Rows::order_by_position(Order& order) const {
  if (std::ranges::is_sorted(order, {}, [this](std::size_t row) { return position(row); })) return;
  sort_by_keys(std::span{ids}, order);
  sort_by_keys(std::span{times}, order);
}

void Rows::sort_by_position() {
  if (std::ranges::is_sorted(times) && std::ranges::is_sorted(ids)) return;
  Order order = order_as_given(size());
  order_by_position(order);
  rearrange(*this, order);
}

void Rows::sort_by_id() {
  Order order = order_as_given(size());
  sort_by_keys(std::span{ids}, order);
  rearrange(*this, order);
}

}  // namespace stemdb::storage
