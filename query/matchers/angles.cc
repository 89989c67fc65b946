// Numbers and vectors with a period, and rotations.
#include <cmath>
#include <numbers>

#include "query/matchers/box.h"
#include "query/matchers/column_matcher.h"
#include "query/source/circle.h"
#include "storage/columns/wide.h"

namespace stemdb::query {
namespace {

class AngleMatcher final : public ColumnMatcher {
 public:
  AngleMatcher(const Target& target, const std::vector<Part>& parts)
      : ColumnMatcher(target.source, target.column), fades_(target.auto_scale) {
    for (const Part& part : parts) {
      const double period = target.channel.period_of(part.axis);
      Axis& axis = axes_.emplace_back(Axis{part, period});
      if (period != 0) axis.arc.emplace(part.range.low, part.range.high, period);
    }
  }

  [[nodiscard]] std::size_t cost() const override { return 20 + dimensions(); }

 private:
  struct Axis {
    Part part;
    double period;
    std::optional<Arc> arc{};
  };

  [[nodiscard]] double at_distance(double sum) const {
    return similarity_at(sum, static_cast<double>(axes_.size()), fades_);
  }

  [[nodiscard]] double of_cell(storage::ByteView cell) const override {
    const auto values = storage::view_as<double>(cell);
    double sum = 0;
    for (const auto& [part, period, arc] : axes_) {
      const double value = values[part.axis];
      sum += arc ? arc->distance(value) / part.scale : part.distance(value, value);
    }
    return at_distance(sum);
  }

  void bound_present(const storage::Keys& keys, storage::ChildMask children,
                     ChildBounds& bounds) const override {
    const storage::Boxes boxes = keys.boxes(column());
    storage::for_each_bit(children, [&](std::size_t child) {
      double sum = 0;
      for (const auto& [part, period, arc] : axes_) {
        if (part.axis >= boxes.axes()) break;
        const double low = boxes.low(part.axis, child);
        const double high = boxes.high(part.axis, child);
        if (!arc) {
          sum += part.distance(low, high);
        } else if (high - low < period) {
          // The two ways round the circle round differently, by less than this.
          sum +=
              std::max(arc->distance(Arc{low, high, period}) - period * 0x1p-50, 0.0) / part.scale;
        }
      }
      bounds[child] = at_distance(sum);
    });
  }

  std::vector<Axis> axes_;
  bool fades_;
};

class RotationMatcher final : public ColumnMatcher {
 public:
  RotationMatcher(const Target& target, Vector cue)
      : ColumnMatcher(target.source, target.column),
        cue_(std::move(cue)),
        squared_length_(storage::squared_length(cue_)) {}

  [[nodiscard]] std::size_t cost() const override { return 30; }

 private:
  // Unit quaternions whose cosine is c differ by a turn of 2 acos |c|, which is at most pi.
  static double at_cosine(double cosine) {
    return 1 - std::acos(std::min(std::abs(cosine), 1.0)) / (std::numbers::pi / 2);
  }

  [[nodiscard]] double of_cell(storage::ByteView cell) const override {
    return at_cosine(
        storage::cosine_between(cue_, squared_length_, storage::view_as<double>(cell)));
  }

  // The greatest product in the box, over the least length in it.
  void bound_present(const storage::Keys& keys, storage::ChildMask children,
                     ChildBounds& bounds) const override {
    constexpr std::array<double, 4> origin{};
    const storage::Boxes boxes = keys.boxes(column());
    storage::expect(boxes.axes() == cue_.size(), "a branch is malformed");
    storage::for_each_bit(children, [&](std::size_t child) {
      Range dot;
      double rounding = 0;
      for (std::size_t i = 0; i < cue_.size(); ++i) {
        const Range ends{cue_[i] * boxes.low(i, child), cue_[i] * boxes.high(i, child)};
        dot = {dot.low + std::min(ends.low, ends.high), dot.high + std::max(ends.low, ends.high)};
        rounding += 1e-9 * (std::abs(ends.low) + std::abs(ends.high));
      }
      const double most = std::max(dot.high, -dot.low) + rounding;
      const double lengths = std::sqrt(squared_length_ * boxes.squared_distance(origin, child));
      bounds[child] = most < lengths ? at_cosine(most / lengths) : 1;
    });
  }

  Vector cue_;
  double squared_length_;
};

}  // namespace

MatcherPtr match_angles(const Target& target, const std::vector<Part>& parts) {
  return std::make_unique<AngleMatcher>(target, parts);
}

MatcherPtr match_rotation(const Target& target, const BoxTerm& term) {
  return std::make_unique<RotationMatcher>(target, direction_in(target.channel, term));
}

}  // namespace stemdb::query
