#include "storage/columns/wide.h"

#include <algorithm>
#include <cmath>

#include "storage/columns/codecs.h"

namespace stemdb::storage {
namespace {

// Strips: the grids' origins and steps; the sketch; then the exact values, in groups of vectors, so
// that scoring one vector verifies few others.
constexpr std::size_t first_group = 2;
constexpr std::size_t group_size = 64;
constexpr std::size_t min_sketched = 16;

std::vector<double> at_unit_length(std::span<const double> cells, std::size_t dimensions) {
  std::vector<double> units(cells.size());
  for (std::size_t first = 0; first < cells.size(); first += dimensions) {
    const double length = std::sqrt(squared_length(cells.subspan(first, dimensions)));
    if (length == 0) continue;
    for (std::size_t i = first; i < first + dimensions; ++i) units[i] = cells[i] / length;
  }
  return units;
}

void add_sketch(std::span<const double> cells, std::size_t dimensions, StripWriter& out) {
  std::vector<double> low(cells.begin(), cells.begin() + dimensions);
  std::vector<double> high = low;
  for (std::size_t first = 0; first < cells.size(); first += dimensions) {
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      low[axis] = std::min(low[axis], cells[first + axis]);
      high[axis] = std::max(high[axis], cells[first + axis]);
    }
  }
  std::vector<Grid> grids(dimensions);
  std::vector<double> stored(2 * dimensions);
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    grids[axis] = grid_over(low[axis], high[axis], 256);
    stored[axis] = grids[axis].origin;
    stored[dimensions + axis] = grids[axis].step;
  }
  Bytes sketch(cells.size());
  for (std::size_t first = 0; first < cells.size(); first += dimensions) {
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      sketch[first + axis] =
          static_cast<std::uint8_t>(cell_of(grids[axis], cells[first + axis], 255));
    }
  }
  out.add_bytes(bytes_of(stored));
  out.add_bytes(sketch);
}

void encode_wide(const Column& column, const ColumnType& type, RowRange range, StripWriter& out) {
  const auto cells = column.values<double>(range);
  if (cells.size() < min_sketched * type.dimensions) {
    out.add_bytes({});
    out.add_bytes({});
  } else if (type.cosine) {
    add_sketch(at_unit_length(cells, type.dimensions), type.dimensions, out);
  } else {
    add_sketch(cells, type.dimensions, out);
  }
  const std::size_t group_values = group_size * type.dimensions;
  for (std::size_t first = 0; first < cells.size(); first += group_values) {
    out.add_floats(cells.subspan(first, std::min(group_values, cells.size() - first)));
  }
}

void decode_wide(const BlockColumn& column, const ColumnType& type, RowRange range, Column& out) {
  auto* cells = push_cells<double>(column.presence(), range, type.dimensions, out);
  const std::size_t end = column.presence().rank(range.end);
  for (std::size_t vector = column.presence().rank(range.begin); vector < end;) {
    const std::size_t skipped = vector % group_size;
    const std::size_t count = std::min(end - vector, group_size - skipped);
    column.reals(first_group + vector / group_size, (skipped + count) * type.dimensions)
        .decode(skipped * type.dimensions, count * type.dimensions, cells);
    cells += count * type.dimensions;
    vector += count;
  }
}

void summarise_wide(const Column& column, const ColumnType& type, RowRange range, ColumnKey& key) {
  const auto cells = column.values<double>(range);
  if (type.cosine)
    return key.include_points(at_unit_length(cells, type.dimensions), type.dimensions);
  key.include_points(cells, type.dimensions);
}

}  // namespace

const Codec wide_codec{encode_wide, decode_wide, summarise_wide, 8 << 20};

std::optional<WideSketch> wide_sketch(const BlockColumn& column, std::size_t dimensions) {
  const auto grids = view_as<double>(column.bytes(0));
  if (grids.empty()) return std::nullopt;
  const ByteView cells = column.bytes(1);
  expect(grids.size() == 2 * dimensions &&
             cells.size() == column.presence().rank(column.rows()) * dimensions,
         "a sketch is malformed");
  return WideSketch{grids.first(dimensions), grids.last(dimensions), cells};
}

double squared_length(std::span<const double> vector) {
  double sum = 0;
  for (const double part : vector) sum += part * part;
  return sum;
}

}  // namespace stemdb::storage
