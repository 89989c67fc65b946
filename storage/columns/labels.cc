#include "storage/columns/labels.h"

#include <algorithm>
#include <array>

#include "storage/columns/codecs.h"

namespace stemdb::storage {
namespace {

// Strips: the labels; the planes; and if any row overflowed, its ends and its local codes as bytes.
// In format 1 the first strip is 32-bit words: the number of planes, and then the labels.

struct LocalCodes {
  std::vector<std::int64_t> labels;
  std::vector<std::uint16_t> codes;  // One for each label of each row.
};

LocalCodes localise(std::span<const std::uint32_t> values, std::uint16_t first) {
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
      table[i] = static_cast<std::uint16_t>(first + local.labels.size());
      local.labels.push_back(low + i);
    }
    for (std::size_t i = 0; i < values.size(); ++i) local.codes[i] = table[values[i] - low];
    return local;
  }
  Order order = order_as_given(values.size());
  sort_by_keys(values, order);
  for (const std::uint32_t i : order) {
    if (local.labels.empty() || local.labels.back() != values[i]) local.labels.push_back(values[i]);
    local.codes[i] = first + local.labels.size() - 1;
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
  const bool one_each = column.all_of_size(range, sizeof(std::uint32_t));
  const LocalCodes local =
      localise(column.values<std::uint32_t>(range), one_each ? 0 : LabelColumn::reserved);
  out.add_integers(local.labels, Effort::quick);
  if (one_each) return out.add_codes(local.codes, LabelColumn::reserved);

  std::vector<std::uint32_t> sizes(range.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    sizes[i] = column.values<std::uint32_t>(range.begin + i).size();
  }
  const std::size_t planes = planes_for(sizes);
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
  out.add_bytes(bytes_of(overflow), overflow.size());
}

void decode_labels(const BlockColumn& column, const ColumnType& /*type*/, RowRange range,
                   Column& out) {
  LabelColumn{column}.decode(range, out);
}

void summarise_labels(const Column& column, const ColumnType& /*type*/, RowRange range,
                      ColumnKey& key) {
  LabelKey& labels = key.labels.emplace(LabelKey::of(column.values<std::uint32_t>(range)));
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
  const StripHeader list = column.header(0);
  if (list.encoding == EncodingId::bytes) {
    const ByteView words = column.bytes(0);
    expect(words.size() >= 4, "a column of labels is malformed");
    labels_ = Integers{{{.step = 1, .width = 4}, words.subspan(4)}};
    label_count_ = words.size() / 4 - 1;
  } else {
    labels_ = Integers{column.strip(0, list.count)};
    label_count_ = list.count;
  }
  first_label_ = column.header(1).base == reserved ? 0 : reserved;
  has_overflow_ = column.strip_count() > 3 &&
                  column.header(column.strip_count() - 1).encoding == EncodingId::bytes;
  plane_count_ = column.strip_count() - (has_overflow_ ? 3 : 1);
  expect(label_count_ + first_label_ <= 0xFFFF && plane_count_ >= 1 && plane_count_ <= max_planes,
         "a column of labels is malformed");
}

std::vector<std::uint32_t> LabelColumn::labels() const {
  std::vector<std::uint32_t> all(label_count_);
  labels_.for_each({0, all.size()}, [&](std::size_t i, std::uint32_t label) { all[i] = label; });
  return all;
}

std::optional<std::uint16_t> LabelColumn::local_code(std::uint32_t label) const {
  const std::size_t at = labels_.lower_bound(label_count_, label);
  if (at == label_count_ || labels_[at] != label) return std::nullopt;
  return static_cast<std::uint16_t>(first_label_ + at);
}

void LabelColumn::decode(RowRange range, Column& out) const {
  // Fetching one label costs about as much as this many in a row.
  constexpr std::size_t fetch_cost = 16;
  if (range.size() == 1 || range.size() * fetch_cost < label_count_)
    return decode(range, out, [this](std::size_t i) -> std::uint32_t { return labels_[i]; });
  const std::vector<std::uint32_t> all = labels();
  decode(range, out, [listed = all.data()](std::size_t i) { return listed[i]; });
}

template <class LabelAt>
void LabelColumn::decode(RowRange range, Column& out, LabelAt label_at) const {
  const auto label_of = [&](std::uint64_t local) {
    expect(local - first_label_ < label_count_, "a column of labels is malformed");
    return label_at(local - first_label_);
  };
  if (range.size() == 1 && plane_count_ == 1) {
    if (const std::uint64_t local = column_.integers(1)[range.begin]; local >= reserved)
      return out.push(bytes_of_one(label_of(local - reserved + first_label_)));
  }
  RowMask rows;
  rows.add(range);
  std::array<CodeBuffer, max_planes> buffers;
  std::array<Codes::Array, max_planes> planes;
  for (std::size_t i = 0; i < plane_count_; ++i) planes[i] = plane(i).read(rows, buffers[i]);
  const auto decode_one_each = [&](const auto* locals) {
    std::uint16_t strays = 0;
    const auto count = static_cast<std::uint16_t>(label_count_);
    for (std::size_t row = range.begin; row < range.end; ++row)
      strays |= static_cast<std::uint16_t>(locals[row] - first_label_) >= count ? 1 : 0;
    if (strays != 0) return false;
    auto* __restrict cells = out.push_blank<std::uint32_t>(range.size(), 1);
    for (std::size_t i = 0; i < range.size(); ++i)
      cells[i] = label_at(locals[range.begin + i] - first_label_);
    return true;
  };
  if (plane_count_ == 1 &&
      (planes[0].wide ? decode_one_each(reinterpret_cast<const std::uint16_t*>(planes[0].data))
                      : decode_one_each(planes[0].data)))
    return;

  const Integers ends = has_overflow_ ? column_.integers(1 + plane_count_) : Integers{};
  const auto overflow =
      view_as<std::uint16_t>(has_overflow_ ? column_.bytes(2 + plane_count_) : ByteView{});
  for (std::size_t row = range.begin; row < range.end; ++row) {
    if (!column_.presence().has(row)) {
      out.push_missing();
    } else if (has_overflow_ && planes[0][row] == overflowed) {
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
