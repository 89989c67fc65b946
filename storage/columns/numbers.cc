#include "storage/columns/numbers.h"

#include <cmath>
#include <numbers>

#include "storage/columns/codecs.h"

namespace stemdb::storage {
namespace {

// Strips: the exact axes. Then, if any is not quantised, a sketch or an empty strip for each. In
// format 1, `geo` has three other sketches instead, which go unread.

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

Quantised scannable_axis(const BlockColumn& column, std::size_t dimensions, std::size_t axis,
                         CodeBuffer& spare) {
  // The sketch is looked at first, so that a scan neither reads nor verifies wide values.
  if (column.strip_count() == 2 * dimensions) {
    if (const auto sketch = column.sketch(dimensions + axis)) return *sketch;
  }
  const Reals exact = column.reals(axis, column.rows());
  if (const auto own = exact.quantised()) return *own;
  std::vector<double> values(column.rows());
  exact.decode(0, values.size(), values.data());
  expect(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }),
         "a number is not finite");
  const Grid grid = sketch_of(values, spare.codes.data());
  return {Codes{{{.width = 2, .max_code = 0xFFFF}, bytes_of(spare.codes)}}, grid};
}

SpherePoint sphere_point(double latitude, double longitude) {
  constexpr double radians = std::numbers::pi / 180;
  const double ring = std::cos(latitude * radians);
  return {ring * std::cos(longitude * radians), ring * std::sin(longitude * radians),
          std::sin(latitude * radians)};
}

}  // namespace stemdb::storage
