#include "storage/columns/column.h"

#include <algorithm>

namespace stemdb::storage {
namespace {

template <class Size>
void gather(const std::uint8_t* cells, Size cell_bytes, std::span<const std::uint32_t> rows,
            std::uint8_t* __restrict out) {
  for (std::size_t i = 0; i < rows.size(); ++i)
    std::memcpy(out + i * cell_bytes, cells + rows[i] * cell_bytes, cell_bytes);
}

template <std::size_t size>
using Fixed = std::integral_constant<std::size_t, size>;

}  // namespace

std::size_t Column::count_present(RowRange range) const {
  if (is_even()) return all_present_ ? range.size() : 0;
  const auto* flags = present_.data() + range.begin;
  if (range.size() == 0 || std::memchr(flags, 0, range.size()) == nullptr) return range.size();
  return std::count(flags, flags + range.size(), 1);
}

bool Column::all_of_size(RowRange range, std::size_t cell_bytes) const {
  if (is_even()) return cell_bytes == cell_bytes_ || range.size() == 0;
  std::uint32_t differences = 0;
  for (std::size_t row = range.begin; row < range.end; ++row) {
    differences |= (offsets_[row + 1] - offsets_[row]) ^ static_cast<std::uint32_t>(cell_bytes);
  }
  return differences == 0;
}

void Column::make_uneven() {
  if (!is_even()) return;
  present_.assign(size_, all_present_ ? 1 : 0);
  offsets_.resize(size_ + 1);
  for (std::size_t row = 0; row <= size_; ++row) offsets_[row] = row * cell_bytes_;
}

std::uint8_t* Column::extend(std::size_t count, std::size_t cell_bytes, bool present) {
  const std::size_t start = bytes({0, size_}).size();
  if (size_ == 0) {
    all_present_ = present;
    cell_bytes_ = cell_bytes;
  }
  if (count != 0 && (!is_even() || present != all_present_ || cell_bytes != cell_bytes_)) {
    make_uneven();
    for (std::size_t i = 1; i <= count; ++i) {
      present_.push_back(present ? 1 : 0);
      offsets_.push_back(start + i * cell_bytes);
    }
  }
  size_ += count;
  if (const std::size_t end = start + count * cell_bytes; end > data_.size())
    data_.resize(std::max(end, std::min(2 * end, end + 4096)));
  return data_.data() + start;
}

void Column::append(const Column& other, RowRange range) {
  if (range.size() == 0) return;
  const ByteView cells = other.bytes(range);
  if (other.is_even())
    return void(
        std::ranges::copy(cells, extend(range.size(), other.cell_bytes_, other.all_present_)));
  make_uneven();
  const std::size_t start = offsets_.back();
  for (std::size_t row = range.begin; row < range.end; ++row)
    offsets_.push_back(start + other.offsets_[row + 1] - other.offsets_[range.begin]);
  present_.insert(present_.end(), other.present_.begin() + range.begin,
                  other.present_.begin() + range.end);
  size_ += range.size();
  data_.resize(std::max<std::size_t>(data_.size(), offsets_.back()));
  std::ranges::copy(cells, data_.data() + start);
}

void Column::append(const Column& other, std::span<const std::uint32_t> rows) {
  if (!other.is_even()) {
    for (const std::uint32_t row : rows) {
      const ByteView cell = other.bytes({row, row + 1});
      std::ranges::copy(cell, extend(1, cell.size(), other.has(row)));
    }
    return;
  }
  const std::uint8_t* cells = other.data_.data();
  std::uint8_t* out = extend(rows.size(), other.cell_bytes_, other.all_present_);
  if (other.cell_bytes_ == 4) return gather(cells, Fixed<4>{}, rows, out);
  if (other.cell_bytes_ == 8) return gather(cells, Fixed<8>{}, rows, out);
  if (other.cell_bytes_ == 16) return gather(cells, Fixed<16>{}, rows, out);
  if (other.cell_bytes_ != 0) gather(cells, other.cell_bytes_, rows, out);
}

void Column::truncate(std::size_t size) {
  size_ = size;
  if (is_even()) return;
  present_.resize(size);
  offsets_.resize(size == 0 ? 0 : size + 1);
}

}  // namespace stemdb::storage
