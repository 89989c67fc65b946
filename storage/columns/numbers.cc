#include "storage/columns/numbers.h"

#include <cmath>
#include <numbers>

#include "storage/columns/codecs.h"

namespace stemdb::storage {
namespace {

// Strips: the exact axes. Then, if any is not quantised, a sketch or an empty strip for each. In
// format 1, `geo` has instead a sketch of each axis of its sphere points.

constexpr std::size_t sphere_axes = std::tuple_size_v<SpherePoint>;

void encode_numbers(const Column& column, const ColumnType& type, RowRange range,
                    StripWriter& out) {
  const auto cells = column.values<double>(range);
  std::vector<std::vector<double>> to_sketch(type.dimensions);
  bool all_quantised = true;
  for (std::size_t axis = 0; axis < type.dimensions; ++axis) {
    auto values = axis_of(column, range, cells, type.dimensions, axis);
    if (out.add_reals(values)) continue;
    to_sketch[axis] = std::move(values);
    all_quantised = false;
  }
  if (all_quantised) return;
  for (std::size_t axis = 0, exact = out.entries().size() - type.dimensions; axis < type.dimensions;
       ++axis, ++exact) {
    const std::vector<double>& values = to_sketch[axis];
    if (values.empty()) {
      out.add_bytes({});
    } else {
      // Packing slows a scan, and saves little beside values that are large themselves.
      const bool is_large = out.entries()[exact].size >= 2 * values.size();
      out.add_sketch(values, is_large ? Effort::whole_bytes : Effort::small);
    }
  }
}

void decode_numbers(const BlockColumn& column, const ColumnType& type, RowRange range,
                    Column& out) {
  const Presence& presence = column.presence();
  auto* cells = push_cells<double>(presence, range, type.dimensions, out);
  for (std::size_t axis = 0; axis < type.dimensions; ++axis) {
    const Reals strip = column.reals(axis, column.rows());
    if (presence.all()) {
      strip.decode(range.begin, range.size(), cells + axis, type.dimensions);
      continue;
    }
    std::array<double, max_block_rows> all;
    strip.decode(range.begin, range.size(), all.data());
    for (std::size_t row = range.begin, next = axis; row < range.end; ++row) {
      if (!presence.has(row)) continue;
      cells[next] = all[row - range.begin];
      next += type.dimensions;
    }
  }
}

void summarise_numbers(const Column& column, const ColumnType& type, RowRange range,
                       ColumnKey& key) {
  key.include_points(column.values<double>(range), type.dimensions);
}

std::vector<double> sphere_points(std::span<const double> cells) {
  std::vector<double> points;
  for (std::size_t i = 0; i < cells.size(); i += 2) {
    const SpherePoint point = sphere_point(cells[i], cells[i + 1]);
    points.insert(points.end(), point.begin(), point.end());
  }
  return points;
}

void summarise_geo(const Column& column, const ColumnType& /*type*/, RowRange range,
                   ColumnKey& key) {
  key.include_points(sphere_points(column.values<double>(range)), sphere_axes);
}

}  // namespace

const Codec numbers_codec{encode_numbers, decode_numbers, summarise_numbers, 1 << 20};
const Codec geo_codec{encode_numbers, decode_numbers, summarise_geo, 1 << 20};

Quantised scannable_axis(const BlockColumn& column, std::size_t dimensions, std::size_t axis) {
  // The sketch is looked at first, so that a scan neither reads nor verifies wide values.
  auto codes = column.strip_count() > dimensions ? column.sketch(dimensions + axis) : std::nullopt;
  if (!codes) codes = column.reals(axis, column.rows()).quantised();
  if (!codes) throw_damaged("a sketch is missing");
  return *codes;
}

bool has_sphere_sketches(const BlockColumn& column) {
  return column.strip_count() == 2 + sphere_axes;
}

Quantised sphere_sketch(const BlockColumn& column, std::size_t axis) {
  if (const auto sketch = column.sketch(2 + axis)) return *sketch;
  throw_damaged("a sketch is missing");
}

SpherePoint sphere_point(double latitude, double longitude) {
  constexpr double radians = std::numbers::pi / 180;
  const double ring = std::cos(latitude * radians);
  return {ring * std::cos(longitude * radians), ring * std::sin(longitude * radians),
          std::sin(latitude * radians)};
}

}  // namespace stemdb::storage
