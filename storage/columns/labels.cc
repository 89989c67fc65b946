#include "storage/columns/labels.h"

#include <algorithm>
#include <array>

#include "storage/columns/codecs.h"

namespace stemdb::storage {
namespace {

// Strips: the labels; the planes; and if any row overflowed, its ends and its local codes as bytes.
// The first strip starts with the number of planes.

struct LocalCodes {
  std::vector<std::uint32_t> labels;
  std::vector<std::uint16_t> codes;  // One for each label of each row.
};

LocalCodes localise(std::span<const std::uint32_t> values) {
  LocalCodes local{{}, std::vector<std::uint16_t>(values.size())};
  if (values.empty()) return local;
  std::uint32_t low = values[0];
  std::uint32_t high = low;
  for (const std::uint32_t value : values) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (high - low < 16 * values.size()) {
    std::vector<std::uint16_t> table(high - low + 1);
    for (const std::uint32_t value : values) table[value - low] = 1;
    for (std::uint32_t i = 0; i < table.size(); ++i) {
      if (table[i] == 0) continue;
      table[i] = static_cast<std::uint16_t>(LabelColumn::first_label + local.labels.size());
      local.labels.push_back(low + i);
    }
    for (std::size_t i = 0; i < values.size(); ++i) local.codes[i] = table[values[i] - low];
    return local;
  }
  std::vector<std::uint64_t> sorted(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) sorted[i] = std::uint64_t{values[i]} << 32 | i;
  std::sort(sorted.begin(), sorted.end());
  for (const std::uint64_t entry : sorted) {
    if (local.labels.empty() || local.labels.back() != entry >> 32)
      local.labels.push_back(entry >> 32);
    local.codes[static_cast<std::uint32_t>(entry)] =
        LabelColumn::first_label + local.labels.size() - 1;
  }
  return local;
}

// The fewest planes with which at most one row in 32 overflows.
std::size_t planes_for(const std::vector<std::uint32_t>& sizes) {
  std::size_t planes = 1;
  const auto overflowing = [&]() -> std::size_t {
    return std::count_if(sizes.begin(), sizes.end(), [&](auto size) { return size > planes; });
  };
  while (planes != LabelColumn::max_planes && overflowing() > sizes.size() / 32) ++planes;
  return planes;
}

void encode_labels(const Column& column, const ColumnType& /*type*/, RowRange range,
                   StripWriter& out) {
  LocalCodes local = localise(column.values<std::uint32_t>(range));
  const auto add_labels = [&](std::size_t planes) {
    local.labels.insert(local.labels.begin(), static_cast<std::uint32_t>(planes));
    out.add_bytes(bytes_of(local.labels));
  };
  if (column.all_of_size(range, sizeof(std::uint32_t))) {
    add_labels(1);
    return out.add_codes(local.codes);
  }

  std::vector<std::uint32_t> sizes(range.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    sizes[i] = column.values<std::uint32_t>(range.begin + i).size();
  }
  const std::size_t planes = planes_for(sizes);
  add_labels(planes);
  std::vector<std::uint16_t> cells(planes * sizes.size(), LabelColumn::vacant);
  std::vector<std::int64_t> overflow_ends;
  std::vector<std::uint16_t> overflow;
  const std::uint16_t* next = local.codes.data();
  for (std::size_t row = 0; row < sizes.size(); next += sizes[row++]) {
    if (sizes[row] > planes) {
      cells[row] = LabelColumn::overflowed;
      overflow.insert(overflow.end(), next, next + sizes[row]);
    } else {
      for (std::size_t plane = 0; plane < sizes[row]; ++plane) {
        cells[plane * sizes.size() + row] = next[plane];
      }
    }
    overflow_ends.push_back(static_cast<std::int64_t>(overflow.size()));
  }
  for (std::size_t plane = 0; plane < planes; ++plane) {
    out.add_codes(std::span{cells}.subspan(plane * sizes.size(), sizes.size()));
  }
  if (overflow.empty()) return;
  out.add_integers(overflow_ends);
  out.add_bytes(bytes_of(overflow));
}

void decode_labels(const BlockColumn& column, const ColumnType& /*type*/, RowRange range,
                   Column& out) {
  LabelColumn{column}.decode(range, out);
}

void summarise_labels(const Column& column, const ColumnType& /*type*/, RowRange range,
                      ColumnKey& key) {
  LabelKey& labels = key.labels.emplace();
  labels.include(column.values<std::uint32_t>(range));
  bool first = true;
  for (std::size_t row = range.begin; row < range.end && (first || !labels.shared.empty()); ++row) {
    if (!column.has(row)) continue;
    const auto own = column.values<std::uint32_t>(row);
    if (first)
      labels.shared.assign(own.begin(), own.begin() + std::min(own.size(), LabelKey::max_shared));
    labels.keep_shared(own);
    first = false;
  }
}

}  // namespace

// At most 60,000 labels, so that local codes fit in 16 bits.
const Codec labels_codec{encode_labels, decode_labels, summarise_labels,
                         60'000 * sizeof(std::uint32_t)};

LabelColumn::LabelColumn(const BlockColumn& column) : column_(column) {
  const auto header = view_as<std::uint32_t>(column.bytes(0));
  expect(!header.empty() && header.size() < 0xFFFF && header[0] >= 1 && header[0] <= max_planes,
         "a column of labels is malformed");
  plane_count_ = header[0];
  labels_ = header.subspan(1);
  has_overflow_ = column.strip_count() > 1 + plane_count_;
}

std::optional<std::uint16_t> LabelColumn::local_code(std::uint32_t label) const {
  if (labels_.empty()) return std::nullopt;
  // Without branches, since which way each step goes cannot be predicted.
  std::size_t at = 0;
  for (std::size_t length = labels_.size(); length > 1; length -= length / 2) {
    at += labels_[at + length / 2] <= label ? length / 2 : 0;
  }
  if (labels_[at] != label) return std::nullopt;
  return static_cast<std::uint16_t>(first_label + at);
}

std::uint32_t LabelColumn::label_of(std::uint64_t local) const {
  expect(local - first_label < labels_.size(), "a column of labels is malformed");
  return labels_[local - first_label];
}

void LabelColumn::decode(RowRange range, Column& out) const {
  const Codes first = plane(0);
  if (const std::uint64_t local = range.size() == 1 ? first[range.begin] : vacant;
      plane_count_ == 1 && local >= first_label) {
    return out.push(bytes_of_one(label_of(local)));
  }
  bool one_each = plane_count_ == 1;
  first.for_each(range.begin, range.size(),
                 [&](std::size_t /*i*/, std::uint16_t local) { one_each &= local >= first_label; });
  if (one_each) {
    auto* cells = out.push_blank<std::uint32_t>(range.size(), 1);
    first.for_each(range.begin, range.size(),
                   [&](std::size_t i, std::uint16_t local) { cells[i] = label_of(local); });
    return;
  }

  std::array<Codes, max_planes> planes{first};
  for (std::size_t i = 1; i < plane_count_; ++i) planes[i] = plane(i);
  const Integers ends = has_overflow_ ? column_.integers(1 + plane_count_) : Integers{};
  const auto overflow =
      view_as<std::uint16_t>(has_overflow_ ? column_.bytes(2 + plane_count_) : ByteView{});
  for (std::size_t row = range.begin; row < range.end; ++row) {
    if (!column_.presence().has(row)) {
      out.push_missing();
    } else if (has_overflow_ && first[row] == overflowed) {
      const std::size_t begin = row == 0 ? 0 : ends[row - 1];
      const std::size_t end = ends[row];
      expect(begin < end && end <= overflow.size(), "a column of labels is malformed");
      auto* cell = out.push_blank<std::uint32_t>(1, end - begin);
      for (std::size_t i = begin; i < end; ++i) *cell++ = label_of(overflow[i]);
    } else {
      std::size_t size = 0;
      while (size < plane_count_ && planes[size][row] != vacant) ++size;
      auto* cell = out.push_blank<std::uint32_t>(1, size);
      for (std::size_t i = 0; i < size; ++i) cell[i] = label_of(planes[i][row]);
    }
  }
}

}  // namespace stemdb::storage
