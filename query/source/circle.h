// Numbers that repeat after a period.
#pragma once

#include <algorithm>
#include <cmath>

namespace stemdb::query {

/// The same angle, from -period / 2 up to period / 2. It never rounds.
inline double wrapped(double value, double period) {
  const double rest = std::abs(value) <= period ? value : std::fmod(value, period);
  return rest >= period / 2 ? rest - period : rest < -period / 2 ? rest + period : rest;
}

/// The same angle, within half a period of `near`. With a period of 0, the value itself.
inline double turned_towards(double value, double near, double period) {
  return period == 0 ? value : value + period * std::round((near - value) / period);
}

/// The angles from one upwards to another, both included.
class Arc {
 public:
  /// All angles, if `high` is a period or more above `low`.
  Arc(double low, double high, double period)
      : low_(wrapped(low, period)),
        high_(wrapped(high, period)),
        period_(period),
        whole_(high - low >= period) {}

  /// The shorter way round.
  [[nodiscard]] double distance(double value) const {
    const double angle = wrapped(value, period_);
    return holds(angle) ? 0 : std::min(between(angle, low_), between(angle, high_));
  }
  /// Between their nearest angles. They have the same period.
  [[nodiscard]] double distance(const Arc& other) const {
    return other.holds(low_) ? 0 : std::min(distance(other.low_), distance(other.high_));
  }

 private:
  [[nodiscard]] bool holds(double angle) const {
    return whole_ ||
           (low_ <= high_ ? low_ <= angle && angle <= high_ : low_ <= angle || angle <= high_);
  }
  [[nodiscard]] double between(double a, double b) const {
    return std::min(std::abs(a - b), period_ - std::abs(a - b));
  }

  double low_;
  double high_;
  double period_;
  bool whole_;
};

}  // namespace stemdb::query
