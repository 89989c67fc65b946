// Turns the cells of each kind into numbers or label codes.
#include "engine/fields/learn/input_reader.h"

#include <algorithm>
#include <cmath>

namespace stemdb::engine::fields {
namespace {

void read_cell(const Slot& slot, const storage::Column& column, std::size_t row, Reading& reading) {
  if (slot.shape == Shape::labels) {
    const auto codes = column.values<std::uint32_t>(row);
    reading.codes.assign(codes.begin(), codes.end());
    if (codes.size() > 1) std::ranges::sort(reading.codes);
  } else if (slot.source == Source::bits) {
    const auto words = column.values<std::uint16_t>(row);
    for (std::size_t bit = 0; bit < reading.numbers.size(); ++bit) {
      reading.numbers[bit] = words[bit / 16] >> bit % 16 & 1;
    }
  } else {
    std::ranges::copy(column.values<double>(row), reading.numbers.begin());
    if (slot.source == Source::direction) normalise(slot, reading.numbers);
    for (std::size_t part = 0; part < slot.periods.size(); ++part) {
      double& angle = reading.numbers[part];
      if (slot.periods[part] != 0) angle = std::fmod(angle, slot.periods[part]);
    }
  }
}

}  // namespace

InputReader::InputReader(const Definition& definition, const Layout& layout)
    : layout_(layout), clock_(definition.zone) {
  for (const Slot& slot : layout.slots) {
    columns_.push_back(definition.catalog.column_of(slot.name).value_or(0));
    input_.push_back({.present = true, .numbers = std::vector<double>(slot.parts())});
  }
}

const Input& InputReader::read(const storage::Rows& rows, std::size_t row) {
  for (const Slot& slot : layout_.slots) {
    Reading& reading = input_[slot.position];
    if (slot.source == Source::time) {
      reading.numbers[0] = static_cast<double>(rows.times[row]);
    } else if (slot.source == Source::time_of_day) {
      reading.numbers[0] = static_cast<double>(clock_.time_of_day(rows.times[row]));
    } else {
      const storage::Column& column = rows.columns[columns_[slot.position]];
      reading.present = column.has(row);
      if (reading.present) read_cell(slot, column, row, reading);
    }
  }
  return input_;
}

}  // namespace stemdb::engine::fields
