// The lanes of each shape, rounded so that they err towards a match.
#include "engine/fields/art/lanes.h"

#include <algorithm>
#include <numbers>

#include "query/source/circle.h"
#include "query/source/globe.h"
#include "query/source/zone.h"
#include "storage/columns/numbers.h"

namespace stemdb::engine::fields {
namespace {

constexpr double float_error = 0x1p-22;
constexpr double largest_position = 1e30;

// An origin keeps single precision useful far from 0. It is coarse so as to reveal no event.
constexpr double origin_step = 64;

// Part of the file format. They are enough for data that varies in a few ways at a time.
constexpr std::uint32_t summed_axes = 8;

bool has_lanes(const Slot& slot) { return slot.vigilance > 0; }

std::uint32_t axes_of(const Slot& slot) {
  if (slot.sketched) return summed_axes;
  if (slot.shape == Shape::box) return slot.source == Source::place ? 3 : slot.parts();
  return slot.shape == Shape::arc || slot.source == Source::set ? 2 : 1;
}

double budget_of(const Slot& slot) {
  if (slot.shape == Shape::labels) return 0;
  const auto axes = static_cast<double>(slot.sketched ? slot.parts() : axes_of(slot));
  double slack = slot.shape == Shape::arc ? 4 * float_error : 1e-9 * axes;
  for (std::size_t part = 0; part < slot.periods.size(); ++part) {
    const double turn = slot.source == Source::place ? 7 * query::earth_radius : slot.periods[part];
    slack += std::min(turn / slot.scales[part] * 0x1p-48, largest_position);
  }
  // Two points of a place are no further apart than its two sides together, and in space their
  // distances along the three axes add up to at most sqrt(3) times that.
  const double reach = slot.source == Source::place ? 2 * std::numbers::sqrt3 : axes;
  return (1 - slot.vigilance) * reach * (1 + (2 * axes + 2) * float_error) + slack;
}

void put(float* lanes, double first, double second) {
  lanes[0] = static_cast<float>(first);
  lanes[1] = static_cast<float>(-second);
}

// The clock becomes two axes, the distances from 00:00 and from 06:00. Neither changes faster than
// the time does, and neither jumps at midnight.
void encode_arc(double start, double length, float* lanes) {
  for (const double pole : {0.0, day_length / 4}) {
    const auto distance = [pole](double time) {
      const double turn = std::abs(time - pole) / day_length;
      return std::min(turn, 1 - turn);
    };
    const double from = distance(start);
    const double to = length == 0 ? from : distance(clockwise(day_length - length, start));
    put(lanes, std::min(from, to), std::max(from, to));
    lanes += 2;
  }
}

// A place is one of its points, in space. `outwards` is as for encode_box().
void encode_place(const Slot& slot, double latitude, double longitude, double outwards,
                  float* lanes) {
  for (const double part : storage::sphere_point(latitude, longitude)) {
    const double scaled = std::clamp(part * query::earth_radius / slot.scales[0], -largest_position,
                                     largest_position);
    const double rounding = outwards * std::abs(scaled) * float_error;
    put(lanes, scaled + rounding, scaled - rounding);
    lanes += 2;
  }
}

// Part of the file format. It has 24 bits, which a float holds exactly.
double fingerprint(std::span<const std::uint32_t> codes) {
  std::uint64_t hash = 0;
  for (const std::uint32_t code : codes) hash = (hash + code + 1) * 0x9E3779B97F4A7C15;
  return static_cast<double>(hash >> 40);
}

// Whether even one label more would fail the vigilance, so that only an equal set can match.
bool admits_only_equals(const Slot& slot, std::span<const NodeLabel> labels) {
  const auto count = static_cast<double>(labels.size());
  return count / (count + 1) < slot.vigilance &&
         std::ranges::all_of(labels, [](const NodeLabel& label) { return label.weight == 1; });
}

}  // namespace

std::size_t lane_count(const Layout& layout) {
  std::size_t count = 0;
  for (const Slot& slot : layout.slots) count += has_lanes(slot) ? 2 * axes_of(slot) : 0;
  return count;
}

Lanes::Lanes(const Layout& layout, std::span<double> origins) : origins_(origins) {
  for (const Slot& slot : layout.slots) {
    if (slot.sketched) sketched_.push_back(&slot);
    if (has_lanes(slot)) bands_.push_back({&slot, {0, 2 * axes_of(slot), 0}});
  }
  std::ranges::stable_sort(bands_, {}, [](const Band& band) { return band.group.count; });
  for (Band& band : bands_) {
    band.group.first = 2 * radii_.size();
    band.group.budget = static_cast<float>(budget_of(*band.slot));
    const bool whole = band.slot->shape == Shape::labels || band.slot->source == Source::bits;
    const float radius = std::max(band.group.budget, whole ? 0.5F : 1e-6F);
    radii_.insert(radii_.end(), axes_of(*band.slot), radius);
  }
}

// `outwards` is 1 to round the lanes up, as a node's are, or -1 to round an input's down.
void Lanes::encode_box(const Slot& slot, std::size_t part, double low, double high, double outwards,
                       float* lanes) {
  if (slot.source == Source::bits && low == high) return put(lanes, low, high);
  if (const double period = slot.period(part); period != 0) {
    // An angle is its distance from 0, which changes no faster and never jumps.
    const double first = std::abs(query::wrapped(low, period));
    const double second = std::abs(query::wrapped(high, period));
    low = std::min(first, second);
    high = std::max(first, second);
  }
  encode_range(slot, part, low, high, outwards, lanes);
}

void Lanes::encode_range(const Slot& slot, std::size_t part, double low, double high,
                         double outwards, float* lanes) {
  const double first = from_origin(slot, part, low, outwards);
  put(lanes, first, from_origin(slot, part, high, -outwards));
}

// `range_of` gives a part's Range.
void Lanes::encode_sums(const Slot& slot, const auto& range_of, double outwards, float* lanes) {
  const auto clamped = [](double sum) {
    return std::clamp(sum, -largest_position, largest_position);
  };
  for (std::size_t axis = 0, part = 0; axis < summed_axes; ++axis) {
    Range sum{0, 0};
    for (; part < (axis + 1) * slot.parts() / summed_axes; ++part) {
      const Range range = range_of(part);
      sum.low += from_origin(slot, part, range.low, outwards);
      sum.high += from_origin(slot, part, range.high, -outwards);
    }
    put(lanes + 2 * axis, clamped(sum.low), clamped(sum.high));
  }
}

// In scales, and moved in `direction` by more than any rounding will take back.
double Lanes::from_origin(const Slot& slot, std::size_t part, double value, double direction) {
  double& origin = origins_[slot.first_part + part];
  const double scaled = std::clamp(value / slot.scales[part], -largest_position, largest_position);
  if (std::isnan(origin)) origin = std::round(scaled / origin_step) * origin_step;
  const double offset = scaled - origin;
  return offset + direction * (std::abs(offset) * float_error + std::abs(scaled) * 0x1p-50);
}

void Lanes::encode(const Input& input, Probe& probe) {
  probe.lanes.resize(2 * radii_.size());
  probe.groups.clear();
  probe.summed_groups.clear();
  probe.sketches.resize(sketched_.size());
  for (std::size_t i = 0; i < sketched_.size(); ++i) {
    const Reading& reading = input[sketched_[i]->position];
    probe.sketches[i].present = reading.present;
    if (reading.present) sketch_point(*sketched_[i], reading.numbers, probe.sketches[i]);
  }
  for (const Band& band : bands_) {
    const Slot& slot = *band.slot;
    const Reading& reading = input[slot.position];
    if (!reading.present) continue;
    (slot.sketched ? probe.summed_groups : probe.groups).push_back(band.group);
    float* lanes = &probe.lanes[band.group.first];
    if (slot.shape == Shape::arc) {
      encode_arc(reading.numbers[0], 0, lanes);
    } else if (slot.source == Source::place) {
      encode_place(slot, reading.numbers[0], reading.numbers[1], -1, lanes);
    } else if (slot.sketched) {
      const double* point = reading.numbers.data();
      encode_sums(
          slot,
          [=](std::size_t part) {
            return Range{point[part], point[part]};
          },
          -1, lanes);
    } else if (slot.shape == Shape::box) {
      for (std::size_t part = 0; part < slot.parts(); ++part) {
        encode_box(slot, part, reading.numbers[part], reading.numbers[part], -1, lanes + 2 * part);
      }
    } else {
      // A match needs a shared label, so the two ranges of codes must overlap.
      const auto& codes = reading.codes;
      codes.empty() ? put(lanes, -1, -1) : put(lanes, codes.front(), codes.back());
      if (slot.source == Source::set) put(lanes + 2, fingerprint(codes), fingerprint(codes));
    }
  }
}

void Lanes::encode(const NodeRecord& node, NodeKey& key) {
  key.sketches.resize(sketched_.size());
  for (std::size_t i = 0; i < sketched_.size(); ++i)
    sketch_node(*sketched_[i], node, key.sketches[i]);
  key.lanes.assign(2 * radii_.size(), any_value);
  for (const Band& band : bands_) {
    const Slot& slot = *band.slot;
    if (!has_seen(node, slot)) continue;
    const double* bounds = bounds_of(node, slot);
    float* lanes = &key.lanes[band.group.first];
    if (slot.shape == Shape::arc) {
      encode_arc(bounds[0], bounds[1], lanes);
    } else if (slot.source == Source::place) {
      encode_place(slot, bounds[0], bounds[2], 1, lanes);
    } else if (slot.sketched) {
      encode_sums(
          slot,
          [=](std::size_t part) {
            return Range{bounds[2 * part], bounds[2 * part + 1]};
          },
          1, lanes);
    } else if (slot.shape == Shape::box) {
      for (std::size_t part = 0; part < slot.parts(); ++part) {
        encode_box(slot, part, bounds[2 * part], bounds[2 * part + 1], 1, lanes + 2 * part);
      }
    } else {
      const auto labels = labels_of(node, slot);
      labels.empty() ? put(lanes, -1, -1) : put(lanes, labels.back().code, labels.front().code);
      if (slot.source == Source::set && admits_only_equals(slot, labels)) {
        codes_.clear();
        for (const NodeLabel& label : labels) codes_.push_back(label.code);
        put(lanes + 2, fingerprint(codes_), fingerprint(codes_));
      }
    }
  }
}

std::optional<query::LaneGroup> Lanes::group_of(const Slot& slot) const {
  const auto band = std::ranges::find(bands_, &slot, &Band::slot);
  return band == bands_.end() ? std::nullopt : std::optional{band->group};
}

std::vector<float> Lanes::of_box(const Slot& slot, const BoxTerm& box) {
  std::vector<float> lanes(2 * axes_of(slot), -any_value);
  if (slot.sketched) {
    const auto range_of = [&](std::size_t part) {
      constexpr Range all{-HUGE_VAL, HUGE_VAL};
      return part < box.parts.size() ? box.parts[part].value_or(all) : all;
    };
    encode_sums(slot, range_of, -1, lanes.data());
    return lanes;
  }
  for (std::size_t part = 0; part < box.parts.size(); ++part) {
    const std::optional<Range>& range = box.parts[part];
    if (!range) continue;
    const double period = slot.period(part);
    if (period == 0) {
      encode_box(slot, part, range->low, range->high, -1, &lanes[2 * part]);
    } else if (range->high - range->low < period) {
      // No angle of the range is further from its middle than half its length.
      const double low = query::wrapped(range->low, period);
      const double high = query::wrapped(range->high, period);
      const double half = (high - low) / 2 + (high < low ? period / 2 : 0);
      const double middle = std::abs(query::wrapped(low + half, period));
      const double reach = half + period * 0x1p-48;
      encode_range(slot, part, middle - reach, middle + reach, -1, &lanes[2 * part]);
    }
  }
  return lanes;
}

std::vector<float> Lanes::of_place(const Slot& slot, GeoPoint point) {
  std::vector<float> lanes(2 * axes_of(slot));
  encode_place(slot, point.latitude, point.longitude, -1, lanes.data());
  return lanes;
}

std::vector<float> Lanes::of_time_of_day(double time_of_day) {
  std::vector<float> lanes(4);
  encode_arc(time_of_day, 0, lanes.data());
  return lanes;
}

bool Lanes::may_cover(std::span<const float> above, std::span<const float> below) const {
  for (const Band& band : bands_) {
    // Their lanes may rise as they grow.
    if (band.slot->shape == Shape::arc || !band.slot->periods.empty()) continue;
    const double rounding = band.slot->source == Source::bits ? 4 * float_error : 0;
    for (std::size_t lane = band.group.first; lane < band.group.first + band.group.count; ++lane) {
      if (above[lane] + rounding < below[lane]) return false;
    }
  }
  return true;
}

}  // namespace stemdb::engine::fields
