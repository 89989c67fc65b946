// Numbers and vectors, by their distance from a point or a box.
#include "query/matchers/box.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "query/matchers/column_matcher.h"
#include "query/matchers/wide_scan.h"
#include "storage/columns/layout.h"
#include "storage/columns/numbers.h"

namespace stemdb::query {
namespace {

// A grid places a value to within this share of a step.
constexpr double grid_error = 0x1p-10;
// Keeps what a scan charges below the exact amount, whichever way that was rounded.
constexpr double discount = 1 - 1e-9;

/// From the nearest number that has at most `exponent` digits after the point.
double distance_from_decimals(const Part& part, unsigned exponent) {
  const double below = std::floor(part.range.low / storage::decimal_of(1, exponent));
  if (!(std::abs(below) < 0x1p48)) return 0;
  double least = HUGE_VAL;
  for (int step = -1; step <= 2; ++step) {  // The quotient may be one out.
    const double value = storage::decimal_of(below + step, exponent);
    least = std::min(least, part.distance(value, value));
  }
  return least;
}

/// From a cue whose first parts are of the first two axes, to a box less the corners that are cut.
double distance_past_cuts(std::span<const Part> parts, const storage::Boxes& boxes,
                          std::size_t child) {
  using storage::Plane;
  const Plane plane{
      {{{boxes.low(0, child), boxes.high(0, child)}, {boxes.low(1, child), boxes.high(1, child)}}}};
  if (plane.is_flat()) return 0;
  // By axis and end, the greatest depth among the points of the box that are nearest the cue.
  std::array<std::array<double, 2>, 2> depths;
  double sum = 0;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const storage::Reach reach = plane.axes[axis];
    const auto nearest = [&](double value) {
      return std::min(std::max(value, reach.low), reach.high);
    };
    depths[axis] = {reach.depth(nearest(parts[axis].range.high), false),
                    reach.depth(nearest(parts[axis].range.low), true)};
    sum += parts[axis].distance(reach.low, reach.high);
  }
  double lacking = 0;
  for (unsigned corner = 0; corner < Plane::corners; ++corner) {
    lacking = std::max(lacking, Plane::cut(boxes.cuts(child), corner) - 1e-8 -
                                    depths[0][Plane::is_high(corner, 0) ? 1 : 0] -
                                    depths[1][Plane::is_high(corner, 1) ? 1 : 0]);
  }
  return (sum + std::min(lacking * plane.axes[0].width() / parts[0].scale,
                         lacking * plane.axes[1].width() / parts[1].scale)) *
         discount;
}

/// A part's distance from a row, in scales, is at least `outside`, plus `slope` times the distance
/// of the row's code from [low, high], which adds at most `inside`. Both ends lie among the codes.
struct Projection {
  double low = 0;
  double high = 0;
  double slope = 0;
  double outside = 0;
  double inside = 0;
};

Projection project(const Part& part, const storage::Grid& grid, double max_code) {
  if (grid.step == 0) return {.outside = part.distance(grid.origin, grid.origin)};
  const double low = (part.range.low - grid.origin) / grid.step - grid.slack - grid_error;
  const double high = (part.range.high - grid.origin) / grid.step + grid_error;
  if (std::isinf(grid.step) || (low > 0 && std::isinf(low)) || (high < 0 && std::isinf(high))) {
    return {};  // An overflow tells nothing.
  }
  // Far steeper than it takes for any distance to reach a similarity of 0.
  const double slope = std::min(grid.step / part.scale, 1e12);
  Projection on{std::clamp(low, 0.0, max_code), std::clamp(high, 0.0, max_code), slope,
                std::max({low - max_code, -high, 0.0}) * slope};
  on.inside = std::max(on.low, max_code - on.high) * slope;
  return on;
}

/// The greatest mean distance at which a row that is still in the running can stay there, if its
/// similarity is 1 / (1 + distance).
double bearable_distance(const Pass& pass, std::uint16_t least_loss) {
  constexpr double margin = 2;
  double shortfall = (pass.tolerated + margin) / full_shortfall;
  if (pass.share != 0)
    shortfall = std::min(shortfall, (pass.limit - least_loss + margin) / pass.share);
  return shortfall < 1 ? shortfall / (1 - shortfall) : HUGE_VAL;
}

/// Takes out of the running rows for which this axis alone has more than the `bearable` shortfall.
bool narrow_axis(const storage::Codes& codes, const AxisTest& test, int bearable, Pass& pass,
                 Workspace& space) {
  const double slope = test.whole + test.fraction / 65536.0;
  if (slope == 0) return true;
  const double reach = (bearable + 2) / slope;
  const auto code_at = [&](double at) {
    return static_cast<std::uint16_t>(std::clamp(at / test.spread, 0.0, 65535.0));
  };
  return narrow(codes, code_at(test.low - reach), code_at(test.high + reach), pass, space);
}

class BoxMatcher final : public ColumnMatcher {
 public:
  BoxMatcher(const Target& target, std::vector<Part> parts)
      : ColumnMatcher(target.source, target.column),
        parts_(std::move(parts)),
        count_(static_cast<double>(parts_.size())),
        wide_(target.source.catalog.layout[target.column].shape == storage::Shape::wide),
        fades_(target.auto_scale) {}

  [[nodiscard]] std::size_t cost() const override {
    return 2 + (wide_ ? dimensions() : parts_.size());
  }

 private:
  [[nodiscard]] double at_distance(double sum) const { return similarity_at(sum, count_, fades_); }

  // A scan charges in proportion to distance: this is by how much the similarity falls, at least,
  // for each scale of mean distance beyond `outside`. The fading similarity is convex, so its chord
  // lies above it up to the furthest row. The chord may end sooner, where rows drop out anyway, and
  // is then the tighter.
  [[nodiscard]] double fall(double outside, double inside, const Pass& pass,
                            std::uint16_t least) const {
    if (!fades_) return 1;
    const double nearest = outside / count_;
    const double furthest = std::min((outside + inside) / count_, bearable_distance(pass, least));
    return 1 / (1 + nearest) / (1 + std::max(nearest, furthest));
  }

  [[nodiscard]] double of_cell(storage::ByteView cell) const override {
    const auto values = storage::view_as<double>(cell);
    double sum = 0;
    for (const Part& part : parts_) sum += part.distance(values[part.axis], values[part.axis]);
    return at_distance(sum);
  }

  void bound_present(const storage::Keys& keys, storage::ChildMask children,
                     ChildBounds& bounds) const override {
    const storage::Boxes boxes = keys.boxes(column());
    std::optional<std::uint8_t> decimals;
    std::array<double, storage::max_key_axes> least{};  // By axis, for those decimals.
    storage::for_each_bit(children, [&](std::size_t child) {
      const auto own = boxes.decimals(child);
      const bool changed = std::exchange(decimals, own) != own;
      double sum = 0;
      for (const Part& part : parts_) {
        if (part.axis >= std::min(boxes.axes(), least.size())) break;
        if (changed) least[part.axis] = own ? distance_from_decimals(part, *own) : 0;
        sum += std::max(least[part.axis],
                        part.distance(boxes.low(part.axis, child), boxes.high(part.axis, child)));
      }
      if (boxes.cuts(child) != 0 && parts_.size() >= 2 && parts_[1].axis == 1)
        sum = std::max(sum, distance_past_cuts(parts_, boxes, child));
      bounds[child] = at_distance(sum);
    });
  }

  ChunkMask scan_present(const storage::BlockColumn& values, Pass pass,
                         Workspace& space) const override {
    return wide_ ? scan_vectors(values, pass, space) : scan_axes(values, pass, space);
  }

  ChunkMask scan_axes(const storage::BlockColumn& values, Pass pass, Workspace& space) const {
    std::array<AxisTest, storage::max_narrow_dimensions> tests;
    std::array<double, storage::max_narrow_dimensions> slopes;
    std::array<storage::Codes, storage::max_narrow_dimensions> axes;
    std::size_t count = 0;
    double outside = 0;
    double inside = 0;
    for (const Part& part : parts_) {
      const auto [codes, grid] = storage::scannable_axis(values, dimensions(), part.axis);
      const Projection on = project(part, grid, codes.max());
      outside += on.outside;
      inside += on.inside;
      if (on.slope == 0 || codes.max() == 0) continue;
      // Spreading the codes over 16 bits places the cue between two of them.
      const auto spread = static_cast<std::uint16_t>(1U << std::countl_zero(codes.max()));
      slopes[count] = on.slope / spread;
      axes[count] = codes;
      tests[count++] = {{},
                        spread,
                        static_cast<std::uint16_t>(on.low * spread),
                        static_cast<std::uint16_t>(std::ceil(on.high * spread)),
                        0,
                        0,
                        0};
    }
    const std::uint16_t least = least_loss(pass, space);
    const double per_part = fall(outside, inside, pass, least) / count_ * discount;
    for (std::size_t i = 0; i < count; ++i) {
      AxisTest& test = tests[i];
      const double slope = std::min(slopes[i] * per_part, 1.0) * full_shortfall;
      test.whole = static_cast<std::uint16_t>(slope);
      test.fraction = static_cast<std::uint16_t>((slope - test.whole) * 65536);
      test.max_distance = test.whole == 0 ? 0 : full_shortfall / test.whole;
    }
    pass.base = shortfall_of(at_distance(outside * discount));
    if (count == 0) return charge_base(pass, space);
    const std::uint16_t bearable = bearable_shortfall(pass, least);
    if (pass.base > bearable) return 0;
    for (std::size_t i = 0; i < count && bearable < full_shortfall; ++i) {
      if (!narrow_axis(axes[i], tests[i], bearable - pass.base, pass, space)) return 0;
    }
    for (std::size_t i = 0; i < count; ++i) tests[i].codes = read_codes(axes[i], i, space);
    return space.kernels.axes(pass, tests.data(), count);
  }

  ChunkMask scan_vectors(const storage::BlockColumn& values, Pass pass, Workspace& space) const {
    const auto sketch = storage::wide_sketch(values, dimensions());
    if (!sketch) return charge_base(pass, space);
    LinearBound bound{1, std::vector<double>(dimensions()), std::vector<std::uint8_t>(dimensions()),
                      std::vector<std::uint8_t>(dimensions())};
    double outside = 0;
    double inside = 0;
    for (const Part& part : parts_) {
      const Projection on =
          project(part, {sketch->origins[part.axis], sketch->steps[part.axis], 1}, 255);
      outside += on.outside;
      inside += on.inside;
      bound.weights[part.axis] = on.slope;
      bound.low[part.axis] = static_cast<std::uint8_t>(on.low);
      bound.high[part.axis] = static_cast<std::uint8_t>(std::ceil(on.high));
    }
    bound.offset = at_distance(outside * discount);
    if (bound.offset == 0) {
      pass.base = full_shortfall;
      return charge_base(pass, space);
    }
    const double per_part =
        fall(outside, inside, pass, least_loss(pass, space)) / count_ * discount;
    for (double& weight : bound.weights) weight = -std::min(weight * per_part, 2.0);
    return scan_wide(values, *sketch, std::move(bound), pass, space);
  }

  std::vector<Part> parts_;
  double count_;
  bool wide_;
  bool fades_;  // The similarity never reaches 0.
};

}  // namespace

MatcherPtr match_box(const Target& target, const BoxTerm& term) {
  const Channel& channel = target.channel;
  if (term.parts.size() != channel.dimensions) {
    refuse_term(channel.name,
                fmt::format("has {} part{}, but the channel has {}", term.parts.size(),
                            term.parts.size() == 1 ? "" : "s", channel.dimensions));
  }
  if (channel.metric == Metric::cosine) return match_direction(target, term);
  if (channel.metric == Metric::rotation) return match_rotation(target, term);
  std::vector<Part> parts;
  bool has_angle = false;
  for (std::size_t axis = 0; axis < term.parts.size(); ++axis) {
    const std::optional<Range>& given = term.parts[axis];
    if (!given) continue;
    Range range = *given;
    if (channel.precision == Precision::float32) {
      range = {storage::to_single(range.low), storage::to_single(range.high)};
    }
    if (std::isnan(range.low) || std::isnan(range.high) || range.low == HUGE_VAL ||
        range.high == -HUGE_VAL) {
      refuse_term(channel.name, "is not a finite number");
    }
    const bool is_angle = channel.period_of(axis) != 0;
    has_angle = has_angle || is_angle;
    if (is_angle && (std::isinf(range.low) || std::isinf(range.high)))
      refuse_term(channel.name, "needs both ends of its range, since it has a period");
    if (range.low > range.high && !is_angle) {
      refuse_term(channel.name,
                  fmt::format("runs backwards, from {} to {}", range.low, range.high));
    }
    parts.push_back({axis, range, target.scale[target.scale.size() == 1 ? 0 : axis]});
  }
  if (parts.empty()) refuse_term(channel.name, "leaves out every part");
  if (has_angle) return match_angles(target, parts);
  return std::make_unique<BoxMatcher>(target, std::move(parts));
}

}  // namespace stemdb::query
