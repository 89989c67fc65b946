// The codes of wide channels, with limits that err towards a match.
#include "engine/fields/art/sketch.h"

#include <algorithm>

#include "query/kernels/kernels.h"

namespace stemdb::engine::fields {
namespace {

// Clamping only brings values closer, and up to here rounding costs far less than `step_error`.
constexpr double most_steps = 0x1p36;
constexpr double step_error = 0x1p-8;

// The two values of a bit lie as far apart as the circle allows.
double steps_per_scale(const Slot& slot) {
  return slot.source == Source::bits ? 128 : 16 / std::max(1 - slot.vigilance, 0x1p-10);
}

// Sums of more parts would lie within the vigilance even for unrelated vectors, and fewer sums
// would do so by chance.
std::size_t parts_per_sum(const Slot& slot) {
  return std::clamp<std::size_t>(slot.parts() / 32, 1, 8);
}

std::size_t padded_to(std::size_t count, std::size_t unit) {
  return storage::divide_up(count, unit) * unit;
}

double in_steps(double value, double scale, double per_scale) {
  return std::min(std::max(value / scale * per_scale, -most_steps), most_steps);
}

// The offset, a multiple of 256, makes the conversion round down.
std::int64_t whole_steps(double steps) { return static_cast<std::int64_t>(steps + 2 * most_steps); }

// Codes the point whose parts lie `stride` apart, and gives `put_sum` each sum's axis and code.
template <class PutSum>
void code_point(const Slot& slot, const double* point, std::size_t stride, std::uint8_t* codes,
                PutSum put_sum) {
  const double per_scale = steps_per_scale(slot);
  const std::size_t run = parts_per_sum(slot);
  const std::size_t parts = slot.parts();
  const double* scales = slot.scales.data();
  for (std::size_t axis = 0, part = 0; part < parts; ++axis) {
    double sum = 0;
    for (const std::size_t end = std::min(part + run, parts); part < end; ++part) {
      const double steps = in_steps(point[part * stride], scales[part], per_scale);
      codes[part] = static_cast<std::uint8_t>(whole_steps(steps));
      sum += steps;
    }
    put_sum(axis, static_cast<std::uint8_t>(whole_steps(sum / static_cast<double>(run))));
  }
}

}  // namespace

std::size_t sum_count(const Slot& slot) {
  return padded_to(storage::divide_up(slot.parts(), parts_per_sum(slot)), query::point_sketch_unit);
}

std::size_t code_count(const Slot& slot) { return padded_to(slot.parts(), query::box_sketch_unit); }

void sketch_node(const Slot& slot, const NodeRecord& node, Sketch& sketch) {
  sketch.seen = has_seen(node, slot);
  sketch.sums.assign(sum_count(slot), 0);
  sketch.size = 0;
  sketch.corner.assign(code_count(slot), 0);
  sketch.widths.assign(code_count(slot), 0);
  if (!sketch.seen) return;
  const double* bounds = bounds_of(node, slot);
  code_point(slot, bounds, 2, sketch.corner.data(),
             [&](std::size_t axis, std::uint8_t code) { sketch.sums[axis] = code; });
  const double per_scale = steps_per_scale(slot);
  double size = 0;
  for (std::size_t part = 0; part < slot.parts(); ++part) {
    if (bounds[2 * part] >= bounds[2 * part + 1]) continue;
    const double low = in_steps(bounds[2 * part], slot.scales[part], per_scale);
    const double high = in_steps(bounds[2 * part + 1], slot.scales[part], per_scale);
    sketch.widths[part] = std::min<std::int64_t>(whole_steps(high) - whole_steps(low), 255);
    size += high - low;
  }
  sketch.size = static_cast<std::uint32_t>(std::min(size, 0x1p30));
}

void sketch_point(const Slot& slot, std::span<const double> point, SketchProbe& probe) {
  probe.sums.resize(sum_count(slot) * query::resonance_width);
  probe.codes.resize(code_count(slot));
  code_point(slot, point.data(), 1, probe.codes.data(), [&](std::size_t axis, std::uint8_t code) {
    std::fill_n(&probe.sums[axis * query::resonance_width], query::resonance_width, code);
  });
  const double per_part = (1 - slot.vigilance) * steps_per_scale(slot) + step_error;
  const double limit = per_part * static_cast<double>(slot.parts());
  probe.limit = static_cast<std::int32_t>(limit) + 1;
  // Rounding down may have moved each sum one code further away.
  const std::size_t sums = storage::divide_up(slot.parts(), parts_per_sum(slot));
  probe.sums_limit = std::min<std::size_t>(probe.limit / parts_per_sum(slot) + 1 + sums, 0xFFFF);
}

double least_gap(const Slot& slot, std::int32_t steps) {
  return (steps - step_error * static_cast<double>(slot.parts())) / steps_per_scale(slot);
}

}  // namespace stemdb::engine::fields
