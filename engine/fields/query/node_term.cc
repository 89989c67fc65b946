// The choice function for cues, which unlike events may hold ranges, gaps and unwanted labels.
#include "engine/fields/query/node_term.h"

#include <algorithm>

#include "query/source/circle.h"
#include "query/source/globe.h"
#include "query/source/zone.h"

namespace stemdb::engine::fields {
namespace {

double choice_of(const Slot& slot, double overlap, double weights) {
  return overlap > 0 ? overlap / (slot.alpha + weights) : 0;
}

// A gap too small to show in a fit still means that the two do not meet.
constexpr double almost_one = 1 - 0x1p-53;

double fit_of(double gap) { return gap == 0 ? 1 : std::clamp(1 - gap, 0.0, almost_one); }

// Of a box of so many parts, whose size and whose gap from the cue are sums over them, in scales.
Response respond_at(const NodeTerm& term, double parts, double size, double gap) {
  if (term.fades && size < parts) {
    const double weights = parts - size;
    return {choice_of(*term.slot, weights / (1 + gap / weights), weights),
            gap == 0 ? 1 : std::min(1 / (1 + gap / parts), almost_one)};
  }
  return {choice_of(*term.slot, parts - size - gap, parts - size), fit_of(gap / parts)};
}

Response respond_to(const BoxTerm& box, const NodeTerm& term, const NodeRecord& node) {
  const double* bounds = bounds_of(node, *term.slot);
  double parts = 0;
  double size = 0;
  double gap = 0;
  for (std::size_t part = 0; part < box.parts.size(); ++part) {
    const std::optional<Range>& range = box.parts[part];
    if (!range) continue;
    const double low = bounds[2 * part];
    const double high = bounds[2 * part + 1];
    parts += 1;
    size += (high - low) / term.scales[part];
    double distance = std::max({0.0, low - range->high, range->low - high});
    if (const double period = term.slot->period(part); period != 0) {
      // A member's angle must meet its node, though the turn of it that the node keeps was rounded.
      const double rounding = period * 0x1p-50;
      distance = query::Arc{range->low, range->high, period}.distance(
          query::Arc{low - rounding, high + rounding, period});
    }
    gap += distance / term.scales[part];
  }
  return respond_at(term, parts, size, gap);
}

Response respond_to(const GeoTerm& circle, const NodeTerm& term, const NodeRecord& node) {
  using query::radians;
  const double* bounds = bounds_of(node, *term.slot);
  const auto within = [&](std::size_t part, double value) {
    return std::max(bounds[2 * part], std::min(value, bounds[2 * part + 1]));
  };
  const GeoPoint centre{circle.centre.latitude,
                        nearest_turn(*term.slot, 1, bounds, circle.centre.longitude)};
  GeoPoint nearest{centre.latitude, within(1, centre.longitude)};
  if (const double east = (nearest.longitude - centre.longitude) * radians; east != 0) {
    // The shortest way to another meridian bends towards the pole.
    nearest.latitude = std::atan2(std::sin(centre.latitude * radians),
                                  std::cos(centre.latitude * radians) * std::cos(east)) /
                       radians;
  }
  nearest.latitude = within(0, nearest.latitude);
  const auto [north, east] = metres_per_degree(bounds[0], bounds[1]);
  const double size = (bounds[1] - bounds[0]) * north + (bounds[3] - bounds[2]) * east;
  const double gap = std::max(0.0, query::metres_between(centre, nearest) - circle.radius);
  return respond_at(term, 2, size / term.scales[0], gap / term.scales[0]);
}

Response respond_to(const ClockTerm& clock, const NodeTerm& term, const NodeRecord& node) {
  const double* bounds = bounds_of(node, *term.slot);
  const auto from = static_cast<double>(clock.from.count());
  const double length = clockwise(from, static_cast<double>(clock.to.count()));
  const double before = clockwise(from, bounds[0]) - length;
  const double after = clockwise(bounds[0], from) - bounds[1];
  const double gap = std::max(0.0, std::min(before, after)) / day_length;
  const double weights = 1 - bounds[1] / day_length;
  return {choice_of(*term.slot, weights - gap, weights), fit_of(gap)};
}

Response respond_to(const CodeTerm& codes, const NodeTerm& term, const NodeRecord& node) {
  const Slot& slot = *term.slot;
  const auto labels = labels_of(node, slot);
  double overlap = 0;
  std::size_t wanted = 0;
  std::size_t unwanted = 0;
  for (const NodeLabel& label : labels) {
    if (std::ranges::binary_search(codes.unwanted, label.code)) {
      ++unwanted;
    } else if (codes.wanted_count == 0) {
      overlap += label.weight;
    } else if (std::ranges::binary_search(codes.wanted, label.code)) {
      overlap += label.weight;
      ++wanted;
    }
  }
  const double choice = choice_of(slot, overlap, *bounds_of(node, slot));
  if (slot.source != Source::set) return {choice, overlap > 0 ? 1.0 : 0.0};
  const double fit = static_cast<double>(wanted + codes.unwanted_count - unwanted) /
                     static_cast<double>(codes.wanted_count + codes.unwanted_count);
  return {codes.wanted_count == 0 ? fit : choice, fit};
}

Response respond_to(const PresenceTerm& /*any*/, const NodeTerm& /*term*/,
                    const NodeRecord& /*node*/) {
  return {1, 1};
}

}  // namespace

Response respond(const NodeTerm& term, const NodeRecord& node) {
  Response response;
  if (has_seen(node, *term.slot)) {
    response = std::visit([&](const auto& pattern) { return respond_to(pattern, term, node); },
                          term.pattern);
  }
  return term.negated ? Response{0, response.fit == 1 ? 0.0 : 1.0} : response;
}

// A node's size only lowers its choice.
Response best_response_at(const NodeTerm& term, double parts, double gap) {
  return respond_at(term, parts, 0, gap);
}

Response best_response_with(const NodeTerm& term, const CodeTerm& codes, std::size_t held) {
  if (codes.wanted_count == 0) return {1, 1};
  const bool is_set = term.slot->source == Source::set;
  const auto overlap = static_cast<double>(is_set ? held : std::min<std::size_t>(held, 1));
  const double share = static_cast<double>(held + codes.unwanted_count) /
                       static_cast<double>(codes.wanted_count + codes.unwanted_count);
  return {choice_of(*term.slot, overlap, overlap), is_set ? share : overlap};
}

}  // namespace stemdb::engine::fields
