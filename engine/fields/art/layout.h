// A field's definition resolved against its schema, and one event as the field sees it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "stemdb/schema.h"
#include "storage/derived/node_records.h"

namespace stemdb::engine::fields {

/// Where a field's input comes from.
enum class Source { symbol, set, field, numbers, direction, place, bits, time, time_of_day };

/// What a node keeps of a channel.
enum class Shape {
  labels,  ///< Weighted labels. The two bounds both hold the sum of the weights.
  box,     ///< The bounds are the low and high end of each part. An angle's may pass its period.
  arc,     ///< The bounds are a start and a length, in microseconds.
};

/// One channel of a field.
struct Slot {
  std::string name{};
  Source source = Source::symbol;
  Shape shape = Shape::labels;
  std::uint32_t position = 0;     ///< Among the field's channels.
  std::size_t first_part = 0;     ///< Among the parts of all the field's channels.
  std::vector<double> scales{};   ///< One per part. Metres for a place.
  std::vector<double> periods{};  ///< One per part, or none. 0 for a part that is no angle.
  bool auto_scale = false;        ///< The schema states none.
  bool sketched = false;          ///< It is too wide for lanes of every part: see sketch.h.
  bool rounded = false;           ///< Its unit vectors are rounded to float32, as its values are.
  double vigilance = 0;
  double weight = 0;
  double alpha = 0;
  double beta = 0;

  [[nodiscard]] std::size_t parts() const { return scales.size(); }
  [[nodiscard]] double period(std::size_t part) const {
    return periods.empty() ? 0 : periods[part];
  }
};

struct Layout {
  /// That of a new field, with the schema's stated scales, and 1 for automatic ones.
  Layout(const Schema& schema, const Field& field);

  /// Null if the field has no such channel.
  [[nodiscard]] const Slot* find(std::string_view channel) const;

  /// That of a field with this layout and no nodes.
  [[nodiscard]] storage::FieldHeader first_header() const;
  /// Takes the scales and the coding that a field began with. The header has a scale for each part.
  void follow(const storage::FieldHeader& header);

  std::string name;
  std::vector<Slot> slots;
  std::size_t parts = 0;
};

/// An event's value in one slot.
struct Reading {
  bool present = false;
  std::vector<double> numbers{};
  std::vector<std::uint32_t> codes{};  ///< Ascending.
};

/// One reading per slot.
using Input = std::vector<Reading>;

/// Scales a cosine vector to length 1. The zero vector stays as it is.
void normalise(const Slot& slot, std::span<double> vector);

}  // namespace stemdb::engine::fields
