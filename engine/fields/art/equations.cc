// The rules of fusion ART for boxes, arcs and labels. docs/models.md states them.
#include "engine/fields/art/equations.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "query/source/circle.h"
#include "query/source/globe.h"
#include "query/source/zone.h"

namespace stemdb::engine::fields {
namespace {

struct Norms {
  double overlap = 0;  // |x ^ w|
  double weights = 0;  // |w|
  double match = 0;
};

// The size in scales of a box that has grown to hold the point `x`. It may stop short at anything
// above `enough`.
double grown_size(const Slot& slot, const double* bounds, const double* x, double enough) {
  double size = 0;
  if (slot.periods.empty()) {
    for (std::size_t part = 0; part < slot.parts() && size <= enough; ++part) {
      size += (std::max(bounds[2 * part + 1], x[part]) - std::min(bounds[2 * part], x[part])) /
              slot.scales[part];
    }
    return size;
  }
  std::array<double, 2> unit{1, 1};  // Of the first part, and of the others.
  if (slot.source == Source::place) {
    unit = metres_per_degree(std::min(bounds[0], x[0]), std::max(bounds[1], x[0]));
  }
  for (std::size_t part = 0; part < slot.parts(); ++part) {
    const double turned = nearest_turn(slot, part, bounds, x[part]);
    size += (std::max(bounds[2 * part + 1], turned) - std::min(bounds[2 * part], turned)) *
            unit[part == 0 ? 0 : 1] / slot.scales[part];
  }
  return size;
}

double box_size(const Slot& slot, const double* bounds) {
  const auto unit = slot.source == Source::place ? metres_per_degree(bounds[0], bounds[1])
                                                 : std::array<double, 2>{1, 1};
  double size = 0;
  for (std::size_t part = 0; part < slot.parts(); ++part) {
    size += (bounds[2 * part + 1] - bounds[2 * part]) * unit[part == 0 ? 0 : 1] / slot.scales[part];
  }
  return size;
}

// No box or arc that is larger passes the vigilance, however the match is rounded.
double largest_size(const Slot& slot) {
  return (1 - slot.vigilance + 1e-10) * static_cast<double>(slot.parts());
}

// Where the match fails, it only says so.
Norms box_norms(const Slot& slot, const double* bounds, const Reading& reading) {
  const auto parts = static_cast<double>(slot.parts());
  const double grown = grown_size(slot, bounds, reading.numbers.data(), largest_size(slot));
  const double overlap = std::max(0.0, parts - grown);
  if (overlap / parts < slot.vigilance) return {};
  return {overlap, std::max(0.0, parts - box_size(slot, bounds)), overlap / parts};
}

// What an arc must grow by to reach a time: positive at its end, negative at its start.
double arc_growth(const double* bounds, double time) {
  const double offset = clockwise(bounds[0], time);
  const double past_end = std::max(0.0, offset - bounds[1]);
  return past_end <= day_length - offset ? past_end : offset - day_length;
}

Norms arc_norms(const double* bounds, const Reading& reading) {
  const double overlap =
      1 - (bounds[1] + std::abs(arc_growth(bounds, reading.numbers[0]))) / day_length;
  return {overlap, 1 - bounds[1] / day_length, overlap};
}

Norms label_norms(const Slot& slot, const NodeRecord& node, const Reading& reading) {
  double shared = 0;
  double unshared = 0;
  for (const NodeLabel& label : labels_of(node, slot)) {
    (std::ranges::binary_search(reading.codes, label.code) ? shared : unshared) += label.weight;
  }
  const double weights = *bounds_of(node, slot);
  if (slot.source != Source::set) return {shared, weights, shared};
  const double either = static_cast<double>(reading.codes.size()) + unshared;
  return {shared, weights, either == 0 ? 1 : shared / either};
}

void adopt(const Slot& slot, NodeRecord& node, double* bounds, const Reading& reading) {
  if (slot.shape == Shape::labels) {
    bounds[0] = bounds[1] = static_cast<double>(reading.codes.size());
    auto place = std::ranges::upper_bound(node.labels, slot.position, {}, &NodeLabel::channel);
    place = node.labels.insert(place, reading.codes.size(), NodeLabel{slot.position, 0, 1});
    for (const std::uint32_t code : reading.codes) (place++)->code = code;
    return;
  }
  for (std::size_t part = 0; part < slot.parts(); ++part) {
    bounds[2 * part] = reading.numbers[part];
    bounds[2 * part + 1] = slot.shape == Shape::arc ? 0 : reading.numbers[part];
  }
}

bool grow_box(const Slot& slot, double* bounds, const Reading& reading) {
  bool changed = false;
  for (std::size_t part = 0; part < slot.parts(); ++part) {
    const double x = nearest_turn(slot, part, bounds, reading.numbers[part]);
    if (x >= bounds[2 * part] && x <= bounds[2 * part + 1]) continue;
    double& nearer = bounds[2 * part + (x < bounds[2 * part] ? 0 : 1)];
    nearer = std::lerp(nearer, x, slot.beta);
    changed = true;
  }
  return changed;
}

bool grow_arc(const Slot& slot, double* bounds, const Reading& reading) {
  const double growth = slot.beta * arc_growth(bounds, reading.numbers[0]);
  if (growth < 0) bounds[0] = clockwise(-growth, bounds[0]);
  bounds[1] += std::abs(growth);
  return growth != 0;
}

bool fade_labels(const Slot& slot, NodeRecord& node, double* bounds, const Reading& reading) {
  bool changed = false;
  double sum = 0;
  for (NodeLabel& label : node.labels) {
    if (label.channel != slot.position) continue;
    if (!std::ranges::binary_search(reading.codes, label.code)) {
      label.weight *= 1 - slot.beta;
      changed = true;
    }
    sum += label.weight;
  }
  if (!changed) return false;
  std::erase_if(node.labels, [](const NodeLabel& label) { return label.weight == 0; });
  bounds[0] = bounds[1] = sum;
  return true;
}

}  // namespace

std::span<const NodeLabel> labels_of(const NodeRecord& node, const Slot& slot) {
  const auto first = std::ranges::lower_bound(node.labels, slot.position, {}, &NodeLabel::channel);
  auto last = first;
  while (last != node.labels.end() && last->channel == slot.position) ++last;
  return {first, last};
}

double nearest_turn(const Slot& slot, std::size_t part, const double* bounds, double value) {
  const double middle = std::midpoint(bounds[2 * part], bounds[2 * part + 1]);
  return query::turned_towards(value, middle, slot.period(part));
}

std::array<double, 2> metres_per_degree(double south, double north) {
  constexpr double along_meridian = query::earth_radius * query::radians;
  return {along_meridian,
          along_meridian * std::cos(std::max(south, std::min(north, 0.0)) * query::radians)};
}

double clockwise(double from, double to) {
  const double distance = to >= from ? to - from : to - from + day_length;
  return distance < day_length ? distance : 0;
}

NodeRecord blank_node(const Layout& layout) {
  return {.bounds = std::vector(2 * layout.parts, std::numeric_limits<double>::quiet_NaN())};
}

std::optional<double> choice_if_matching(const Layout& layout, const NodeRecord& node,
                                         const Input& input) {
  double choice = 0;
  for (const Slot& slot : layout.slots) {
    const Reading& reading = input[slot.position];
    if (!reading.present || !has_seen(node, slot)) continue;
    const double* bounds = bounds_of(node, slot);
    const Norms norms = slot.shape == Shape::box   ? box_norms(slot, bounds, reading)
                        : slot.shape == Shape::arc ? arc_norms(bounds, reading)
                                                   : label_norms(slot, node, reading);
    if (norms.match < slot.vigilance) return std::nullopt;
    if (norms.overlap > 0) choice += slot.weight * norms.overlap / (slot.alpha + norms.weights);
  }
  return choice;
}

bool learn(const Layout& layout, NodeRecord& node, const Input& input) {
  bool changed = false;
  for (const Slot& slot : layout.slots) {
    const Reading& reading = input[slot.position];
    if (!reading.present) continue;
    double* bounds = node.bounds.data() + 2 * slot.first_part;
    if (!has_seen(node, slot)) {
      adopt(slot, node, bounds, reading);
      changed = true;
    } else if (slot.shape == Shape::box) {
      changed |= grow_box(slot, bounds, reading);
    } else if (slot.shape == Shape::arc) {
      changed |= grow_arc(slot, bounds, reading);
    } else {
      changed |= fade_labels(slot, node, bounds, reading);
    }
  }
  return changed;
}

bool is_outsized(const Layout& layout, const NodeRecord& node) {
  return std::ranges::any_of(layout.slots, [&](const Slot& slot) {
    if (!has_seen(node, slot)) return false;
    const double* bounds = bounds_of(node, slot);
    if (slot.shape != Shape::labels) {
      const double size =
          slot.shape == Shape::box ? box_size(slot, bounds) : bounds[1] / day_length;
      return slot.vigilance > 0 && (size < 0 || size > largest_size(slot));
    }
    double sum = 0;
    for (const NodeLabel& label : labels_of(node, slot)) sum += label.weight;
    return sum > bounds[0] || (slot.source != Source::set && sum > 1);
  });
}

bool forget_labels(const Layout& layout, NodeRecord& node, const LabelTest& is_gone) {
  const std::size_t before = node.labels.size();
  for (const Slot& slot : layout.slots) {
    bool had_by_all = false;
    const auto goes = [&](const NodeLabel& label) {
      if (label.channel != slot.position || !is_gone(slot, label.code)) return false;
      had_by_all = had_by_all || label.weight == 1;
      return true;
    };
    if (std::erase_if(node.labels, goes) == 0) continue;
    double sum = 0;
    for (const NodeLabel& label : labels_of(node, slot)) sum += label.weight;
    // If every member with the channel had the label, then none of those is left.
    if (had_by_all && sum == 0) sum = std::numeric_limits<double>::quiet_NaN();
    std::fill_n(node.bounds.data() + 2 * slot.first_part, 2, sum);
  }
  return node.labels.size() != before;
}

}  // namespace stemdb::engine::fields
