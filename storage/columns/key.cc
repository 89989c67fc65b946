#include "storage/columns/key.h"

#include <algorithm>

#include "storage/columns/codecs.h"

namespace stemdb::storage {

LabelKey LabelKey::of(std::span<const std::uint32_t> codes) {
  std::vector<std::uint32_t> changes;
  std::ranges::unique_copy(codes, std::back_inserter(changes));
  LabelKey key;
  key.include(changes);
  Order order = order_as_given(changes.size());
  sort_by_keys(changes, order);
  std::vector<std::uint32_t>& listed = key.listed.emplace();
  for (const std::uint32_t i : order) {
    if (listed.empty() || listed.back() != changes[i]) listed.push_back(changes[i]);
  }
  return key;
}

void LabelKey::include(std::span<const std::uint32_t> codes) {
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const std::uint32_t code = codes[i];
    if (i != 0 && code == codes[i - 1]) continue;
    add_bucket_of(code);
    lowest = std::min(lowest, code);
    highest = std::max(highest, code);
  }
}

void LabelKey::include(const LabelKey& other) {
  for (std::size_t i = 0; i < buckets.size(); ++i) buckets[i] |= other.buckets[i];
  lowest = std::min(lowest, other.lowest);
  highest = std::max(highest, other.highest);
  keep_shared(other.shared);
  listed.reset();
}

std::optional<std::vector<std::uint32_t>> LabelKey::exact_codes() const {
  if (listed) return listed;
  if (lowest <= highest && highest - lowest >= bucket_count) return std::nullopt;
  std::vector<std::uint32_t> codes;
  for (std::uint64_t code = lowest; code <= highest; ++code) {
    if (has_bucket_of(code)) codes.push_back(code);
  }
  return codes;
}

void LabelKey::keep_shared(std::span<const std::uint32_t> codes) {
  std::erase_if(shared, [&](std::uint32_t code) {
    return std::find(codes.begin(), codes.end(), code) == codes.end();
  });
}

void ColumnKey::include_points(std::span<const double> points, std::size_t dimensions) {
  const std::size_t axes = std::min(dimensions, max_key_axes);
  corners.resize(2 * axes, std::numeric_limits<double>::infinity());
  // Two axes at a time. The last of an odd number pairs with itself.
  using Pair = double __attribute__((vector_size(16)));
  for (std::size_t axis = 0; axis < axes; axis += 2) {
    const std::size_t other = std::min(axis + 1, axes - 1);
    Pair low{corners[2 * axis], corners[2 * other]};
    Pair high{-corners[2 * axis + 1], -corners[2 * other + 1]};
    for (std::size_t i = 0; i < points.size(); i += dimensions) {
      const Pair point{points[i + axis], points[i + other]};
      low = point < low ? point : low;
      high = point > high ? point : high;
    }
    corners[2 * axis] = low[0];
    corners[2 * axis + 1] = -high[0];
    corners[2 * other] = low[1];
    corners[2 * other + 1] = -high[1];
  }
}

void ColumnKey::include(const ColumnKey& other) {
  if (!other.present) return;
  if (!present) {
    *this = other;
    return;
  }
  expect(corners.size() == other.corners.size() && labels.has_value() == other.labels.has_value(),
         "keys disagree about a column");
  for (std::size_t i = 0; i < corners.size(); ++i)
    corners[i] = std::min(corners[i], other.corners[i]);
  decimals = decimals && other.decimals ? std::max(decimals, other.decimals) : std::nullopt;
  if (labels) labels->include(*other.labels);
}

Key Key::of(const Rows& rows, const Layout& layout, RowRange range) {
  Key key{.columns = std::vector<ColumnKey>(layout.size())};
  std::vector<std::uint32_t> pages(range.size());
  for (std::size_t i = 0; i < pages.size(); ++i) pages[i] = id_page(rows.ids[range.begin + i]);
  key.id_pages.include(pages);
  for (std::size_t i = 0; i < layout.size(); ++i) {
    key.columns[i].present = rows.columns[i].count_present(range) != 0;
    if (!key.columns[i].present) continue;
    codec_for(layout[i].shape).summarise(rows.columns[i], layout[i], range, key.columns[i]);
    if (layout[i].shape == Shape::numbers)
      key.columns[i].decimals = decimal_exponent(rows.columns[i].values<double>(range));
  }
  return key;
}

void Key::include(const Key& other) {
  id_pages.include(other.id_pages);
  if (columns.size() < other.columns.size()) columns.resize(other.columns.size());
  for (std::size_t i = 0; i < other.columns.size(); ++i) columns[i].include(other.columns[i]);
}

}  // namespace stemdb::storage
