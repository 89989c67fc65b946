// The union of nodes' boxes, arcs and labels.
#include <algorithm>
#include <map>

#include "engine/fields/art/equations.h"
#include "engine/fields/query/field_reader.h"

namespace stemdb::engine::fields {
namespace {

using Members = std::vector<const NodeRecord*>;

WeightedLabels labels_in(const Slot& slot, const Members& nodes, const FieldReader& field) {
  double events = 0;
  std::map<std::uint32_t, double> sums;
  for (const NodeRecord* node : nodes) {
    const double share = nodes.size() == 1 ? 1 : static_cast<double>(node->events);
    events += share;
    for (const NodeLabel& label : labels_of(*node, slot)) sums[label.code] += share * label.weight;
  }
  WeightedLabels labels;
  for (const auto& [code, sum] : sums) labels.push_back({field.label_of(slot, code), sum / events});
  std::ranges::sort(labels, [](const WeightedLabel& a, const WeightedLabel& b) {
    return a.weight != b.weight ? a.weight > b.weight : a.label < b.label;
  });
  return labels;
}

Box box_around(const Slot& slot, const Members& nodes) {
  Box box(slot.parts(), Range{HUGE_VAL, -HUGE_VAL});
  for (const NodeRecord* node : nodes) {
    const double* bounds = bounds_of(*node, slot);
    for (std::size_t part = 0; part < box.size(); ++part) {
      const double low = nearest_turn(slot, part, bounds_of(*nodes[0], slot), bounds[2 * part]);
      const double turns = slot.period(part) == 0 || node == nodes[0] ? 0 : low - bounds[2 * part];
      box[part].low = std::min(box[part].low, bounds[2 * part] + turns);
      box[part].high = std::max(box[part].high, bounds[2 * part + 1] + turns);
    }
  }
  if (slot.source == Source::place && box[1].low < -180)
    box[1] = {box[1].low + 360, box[1].high + 360};
  return box;
}

// Leaves out the longest stretch of the day that no arc covers.
ClockTerm arc_around(const Slot& slot, const Members& nodes) {
  constexpr Duration day{query::micros_per_day};
  std::vector<ClockTerm> arcs;  // Here an end may lie past 24:00.
  for (const NodeRecord* node : nodes) {
    const double* bounds = bounds_of(*node, slot);
    arcs.push_back(
        {Duration{std::llround(bounds[0])}, Duration{std::llround(bounds[0] + bounds[1])}});
  }
  std::ranges::sort(arcs, {}, &ClockTerm::from);
  Duration covered_until = std::ranges::max(arcs, {}, &ClockTerm::to).to - day;
  Duration longest{0};
  ClockTerm cover{Duration{0}, day - Duration{1}};
  for (const ClockTerm& arc : arcs) {
    if (arc.from - covered_until > longest) {
      longest = arc.from - covered_until;
      cover = {arc.from % day, (covered_until + day) % day};
    }
    covered_until = std::max(covered_until, arc.to);
  }
  return cover;
}

Time time_at(double micros) {
  return std::clamp(Time{Duration{std::llround(micros)}}, earliest_time, latest_time);
}

Extent extent_of(const Slot& slot, const Members& nodes, const FieldReader& field) {
  if (slot.shape == Shape::labels) return labels_in(slot, nodes, field);
  if (slot.shape == Shape::arc) return arc_around(slot, nodes);
  Box box = box_around(slot, nodes);
  if (slot.source == Source::time) return Interval{time_at(box[0].low), time_at(box[0].high)};
  return box;
}

}  // namespace

Extents FieldReader::extents_of(std::span<const NodeRecord> nodes) const {
  Extents extents;
  Members seen;
  for (const Slot& slot : layout_.slots) {
    seen.clear();
    for (const NodeRecord& node : nodes) {
      if (has_seen(node, slot)) seen.push_back(&node);
    }
    if (!seen.empty()) extents.emplace(slot.name, extent_of(slot, seen, *this));
  }
  return extents;
}

}  // namespace stemdb::engine::fields
