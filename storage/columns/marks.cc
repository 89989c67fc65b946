#include "storage/columns/marks.h"

namespace stemdb::storage {
namespace {

// Rounded down, by more than any error in `depth`.
Mark mark_of_cut(double depth, unsigned corner) {
  return static_cast<unsigned>(std::fmin(std::fmax(depth * 16 - 1e-6, 0.0), 15.0)) << 4 * corner;
}

}  // namespace

Mark Reach::mark_of(Reach inner) const {
  if (!(width() > 0)) return 0;
  const auto steps_in = [](double share) {
    return static_cast<Mark>(std::fmin(std::fmax(share * 255, 0.0), 255.0));
  };
  Mark mark = steps_in(depth(inner.low, false)) | steps_in(depth(inner.high, true)) << 8;
  while ((mark & 0xFF) != 0 && narrowed(mark).low > inner.low) mark -= 1;
  while (mark >> 8 != 0 && narrowed(mark).high < inner.high) mark -= 0x100;
  return mark;
}

Mark Plane::mark_of(std::span<const double> points, std::size_t dimensions) const {
  const double across = 1 / axes[0].width();
  const double along = 1 / axes[1].width();
  if (!std::isnormal(across) || !std::isnormal(along)) return 0;
  using SumAndDifference = double __attribute__((vector_size(16)));
  SumAndDifference low{2, 1};
  SumAndDifference high{0, -1};
  for (std::size_t i = 0; i < points.size(); i += dimensions) {
    const double x = (points[i] - axes[0].low) * across;
    const double y = (points[i + 1] - axes[1].low) * along;
    const SumAndDifference own{x + y, x - y};
    low = own < low ? own : low;
    high = own > high ? own : high;
  }
  return mark_of_cut(low[0], 0) | mark_of_cut(1 - high[1], 1) | mark_of_cut(1 + low[1], 2) |
         mark_of_cut(2 - high[0], 3);
}

Mark Plane::mark_of(const Plane& inner, Mark mark) const {
  if (is_flat() || inner.is_flat()) return 0;
  const double shrunk =
      std::min(inner.axes[0].width() / axes[0].width(), inner.axes[1].width() / axes[1].width());
  Mark own = 0;
  for (unsigned corner = 0; corner < corners; ++corner) {
    double sum = cut(mark, corner) * shrunk;
    for (unsigned axis = 0; axis < 2; ++axis) {
      const bool high = is_high(corner, axis);
      sum += axes[axis].depth(high ? inner.axes[axis].high : inner.axes[axis].low, high);
    }
    // A cut that is a whole sixteenth has had its margin.
    own |= mark_of_cut(sum + 1.01e-6 / 16, corner);
  }
  return own;
}

}  // namespace stemdb::storage
