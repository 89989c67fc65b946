// Floors on the gap between a cue and the nodes under an entry, for each shape.
#include "engine/fields/query/term_ceiling.h"

#include <algorithm>
#include <limits>
#include <numbers>

namespace stemdb::engine::fields {
namespace {

// Far more than a sum of gaps is rounded by, both relatively and in scales.
constexpr double gap_error = 1e-9;

double stretch_of(const NodeTerm& term, std::size_t part) {
  return std::min(term.slot->scales[part] / term.scales[part], 1e100);
}

}  // namespace

TermCeiling::TermCeiling(const NodeTerm& term, const FieldReader& field, Lanes& lanes)
    : term_(&term), kernels_(field.view()->source().settings.kernels) {
  if (term.negated || std::holds_alternative<PresenceTerm>(term.pattern)) return;
  const Slot& slot = *term.slot;
  group_ = lanes.group_of(slot);
  if (const auto* box = std::get_if<BoxTerm>(&term.pattern)) {
    prepare_box(*box, field.layout(), lanes);
  } else if (const auto* circle = std::get_if<GeoTerm>(&term.pattern)) {
    lanes_ = Lanes::of_place(slot, circle->centre);
    parts_ = 2;
    radius_ = circle->radius / slot.scales[0];
    stretch_ = stretch_of(term, 0);
  } else if (const auto* clock = std::get_if<ClockTerm>(&term.pattern)) {
    const auto from = static_cast<double>(clock->from.count());
    const double half = clockwise(from, static_cast<double>(clock->to.count())) / 2;
    lanes_ = Lanes::of_time_of_day(std::fmod(from + half, day_length));
    radius_ = half / day_length;
  }
}

void TermCeiling::prepare_box(const BoxTerm& box, const Layout& layout, Lanes& lanes) {
  const Slot& slot = *term_->slot;
  std::vector<double> point;
  parts_ = 0;
  stretch_ = HUGE_VAL;
  for (std::size_t part = 0; part < box.parts.size(); ++part) {
    const std::optional<Range>& range = box.parts[part];
    if (!range) continue;
    parts_ += 1;
    stretch_ = std::min(stretch_, stretch_of(*term_, part));
    if (range->low == range->high) point.push_back(range->low);
  }
  if (group_) lanes_ = lanes.of_box(slot, box);
  if (slot.sketched && point.size() == slot.parts()) {
    sketch_ = std::ranges::count_if(std::span{layout.slots}.first(slot.position), &Slot::sketched);
    sketch_point(slot, point, probe_);
  }
}

void TermCeiling::bound(const NodeIndexPage& page, Responses& best) const {
  if (term_->negated) return best.fill({0, 1});
  if (std::holds_alternative<PresenceTerm>(term_->pattern)) return best.fill({1, 1});
  if (const auto* codes = std::get_if<CodeTerm>(&term_->pattern))
    return bound_labels(*codes, page, best);
  Gaps gaps = group_ ? gaps_by_lanes(*group_, page) : Gaps{};
  if (sketch_ && page.height == 0)
    std::ranges::transform(gaps, gaps_by_sketches(*sketch_, page), gaps.begin(), std::ranges::max);
  for (std::size_t entry = 0; entry < page.entries.size(); ++entry) {
    const double gap = gaps[entry] > 0 ? gaps[entry] * stretch_ * (1 - gap_error) - gap_error : 0;
    best[entry] = best_response_at(*term_, parts_, std::max(gap, 0.0));
  }
}

// The first two lanes hold the highest code, and the lowest with its sign turned.
void TermCeiling::bound_labels(const CodeTerm& codes, const NodeIndexPage& page,
                               Responses& best) const {
  if (!group_) return best.fill(best_response_with(*term_, codes, codes.wanted.size()));
  const float* highest = row_of(page, group_->first);
  const float* lowest = row_of(page, group_->first + 1);
  const auto as_lane = [](std::uint32_t code) { return static_cast<float>(code); };
  for (std::size_t entry = 0; entry < page.entries.size(); ++entry) {
    const auto first = std::ranges::lower_bound(codes.wanted, -lowest[entry], {}, as_lane);
    const auto last =
        std::ranges::upper_bound(first, codes.wanted.end(), highest[entry], {}, as_lane);
    best[entry] = best_response_with(*term_, codes, last - first);
  }
}

// The axes of a box add up, those of a place are at right angles, and each of an arc's two stands
// alone. A group's budget covers the largest node, and for a place is sqrt(3) times that.
TermCeiling::Gaps TermCeiling::gaps_by_lanes(query::LaneGroup group,
                                             const NodeIndexPage& page) const {
  const bool is_place = term_->slot->source == Source::place;
  const bool is_arc = term_->slot->shape == Shape::arc;
  Gaps gaps{};
  for (std::size_t lane = 0; lane < group.count; lane += 2) {
    const float* up = row_of(page, group.first + lane);
    const float* down = row_of(page, group.first + lane + 1);
    for (std::size_t entry = 0; entry < page_width; ++entry) {
      const double apart = positive_part(double{lanes_[lane]} - up[entry]) +
                           positive_part(double{lanes_[lane + 1]} - down[entry]);
      gaps[entry] =
          is_arc ? std::max(gaps[entry], apart) : gaps[entry] + (is_place ? apart * apart : apart);
    }
  }
  const double reach = radius_ + group.budget / (is_place ? std::numbers::sqrt3 : 1);
  for (double& gap : gaps) gap = (is_place ? std::sqrt(gap) : gap) * (1 - gap_error) - reach;
  return gaps;
}

// A node that has not seen the slot gives no response, so any gap will do for it.
TermCeiling::Gaps TermCeiling::gaps_by_sketches(std::size_t sketch,
                                                const NodeIndexPage& page) const {
  constexpr std::int32_t ample = std::numeric_limits<std::int32_t>::max();
  std::array<std::int32_t, page_width> room;
  room.fill(ample);
  kernels_->near_boxes(boxes_of(page.sketches[sketch]), probe_.codes.data(), all_entries(page),
                       room.data());
  Gaps gaps;
  for (std::size_t entry = 0; entry < page_width; ++entry) {
    gaps[entry] = least_gap(*term_->slot, ample - room[entry]);
  }
  return gaps;
}

}  // namespace stemdb::engine::fields
