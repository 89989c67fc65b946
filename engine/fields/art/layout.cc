// Resolves a field's channels and parameters against the schema.
#include "engine/fields/art/layout.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "query/kinds/kind.h"
#include "query/source/zone.h"
#include "storage/columns/layout.h"

namespace stemdb::engine::fields {
namespace {

// Part of the file format.
constexpr std::size_t least_wide_parts = 32;

double one_or_each(const std::vector<double>& values, std::size_t index) {
  return values[values.size() == 1 ? 0 : index];
}

Slot numeric_slot(const Channel& channel) {
  const std::size_t parts = channel.dimensions;
  Slot slot{.source = Source::numbers, .shape = Shape::box};
  if (channel.value_type() == ValueType::bits) {
    slot.source = Source::bits;
    slot.scales.assign(parts, 1);
  } else if (channel.metric == Metric::cosine) {
    // No two unit vectors are further apart than this in the mean of their parts.
    slot.source = Source::direction;
    slot.rounded = parts >= least_wide_parts && channel.precision == Precision::float32;
    slot.scales.assign(parts, 2 / std::sqrt(static_cast<double>(parts)));
  } else if (channel.value_type() == ValueType::place) {
    slot.source = Source::place;
    slot.scales.assign(
        2, channel.scale.empty() ? query::rules_of(channel).default_scale : channel.scale[0]);
    slot.periods = {0, 360};
  } else {
    slot.auto_scale = channel.has_auto_scale();
    for (std::size_t part = 0; part < parts; ++part) {
      slot.scales.push_back(channel.scale.empty() ? 1 : one_or_each(channel.scale, part));
      if (!channel.period.empty()) slot.periods.push_back(channel.period_of(part));
    }
  }
  return slot;
}

Slot slot_for(const Schema& schema, const std::string& name) {
  if (name == "time") {
    const auto scale = static_cast<double>(schema.time_scale.count());
    return {.source = Source::time, .shape = Shape::box, .scales = {scale}};
  }
  if (name == "time_of_day") {
    return {.source = Source::time_of_day, .shape = Shape::arc, .scales = {query::micros_per_day}};
  }
  if (schema.find_field(name) != nullptr) return {.source = Source::field, .scales = {1}};
  const Channel& channel = schema.channel(name);
  if (channel.value_type() == ValueType::label) return {.source = Source::symbol, .scales = {1}};
  if (channel.value_type() == ValueType::labels) return {.source = Source::set, .scales = {1}};
  return numeric_slot(channel);
}

}  // namespace

Layout::Layout(const Schema& schema, const Field& field) : name(field.name) {
  for (std::uint32_t position = 0; position < field.channels.size(); ++position) {
    Slot& slot = slots.emplace_back(slot_for(schema, field.channels[position]));
    slot.name = field.channels[position];
    slot.position = position;
    slot.first_part = parts;
    slot.vigilance = one_or_each(field.vigilance, position);
    slot.weight = one_or_each(field.weight, position);
    slot.alpha = one_or_each(field.alpha, position);
    slot.beta = one_or_each(field.beta, position);
    if (slot.source == Source::place && field.size != 0)
      slot.scales.assign(2, field.size / (slot.vigilance < 1 ? 1 - slot.vigilance : 1));
    slot.sketched = slot.parts() >= least_wide_parts && slot.periods.empty() && slot.vigilance > 0;
    parts += slot.parts();
  }
}

const Slot* Layout::find(std::string_view channel) const {
  const auto found = std::ranges::find(slots, channel, &Slot::name);
  return found == slots.end() ? nullptr : &*found;
}

storage::FieldHeader Layout::first_header() const {
  storage::FieldHeader header;
  for (const Slot& slot : slots) {
    header.scales.insert(header.scales.end(), slot.scales.begin(), slot.scales.end());
    header.sketched |= slot.sketched;
    header.rounded |= slot.rounded;
  }
  header.origins.assign(parts, std::numeric_limits<double>::quiet_NaN());
  return header;
}

void Layout::follow(const storage::FieldHeader& header) {
  for (Slot& slot : slots) {
    std::copy_n(&header.scales[slot.first_part], slot.parts(), slot.scales.begin());
    slot.sketched &= header.sketched;
    slot.rounded &= header.rounded;
  }
}

void normalise(const Slot& slot, std::span<double> vector) {
  double largest = 0;
  for (const double part : vector) largest = std::max(largest, std::abs(part));
  if (largest == 0) return;
  double squares = 0;
  for (double& part : vector) {
    part /= largest;
    squares += part * part;
  }
  const double length = std::sqrt(squares);
  for (double& part : vector) part /= length;
  if (!slot.rounded) return;
  for (double& part : vector) part = storage::to_single(part);
}

}  // namespace stemdb::engine::fields
