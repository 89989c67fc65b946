// A robot that drives round a flat at 0.5 m/s, and reports at a steady rate.
#pragma once

#include <array>
#include <cmath>
#include <random>

#include "stemdb/event.h"
#include "stemdb/schema.h"

namespace stemdb::bench {

struct Pose {
  Time time;
  const char* room;
  double x;
  double y;
  double heading;
  double battery;

  [[nodiscard]] Event event() const {
    Event made{time};
    made.set("room", room).set("position", {x, y}).set("heading", heading).set("battery", battery);
    return made;
  }
};

/// Its numbers are noisy doubles, which hardly compress.
class Patrol {
 public:
  explicit Patrol(double hertz) : step_(1 / hertz) {}

  static Schema schema() {
    Schema made;
    made.add(Channel::symbol("room")).add(Channel::vector("position", 2, {10.0}));
    made.add(Channel::number("heading")).add(Channel::number("battery"));
    return made.add(Field{.name = "place", .channels = {"room", "position"}, .vigilance = {0.97}});
  }

  Pose next() {
    constexpr std::array rooms{"hall", "kitchen", "study", "bedroom"};
    elapsed_ += step_;
    const double x = 10 + 9 * std::sin(elapsed_ / 23) + noise_(random_);
    const double y = 6 + 5 * std::sin(elapsed_ / 14) + noise_(random_);
    return {from_seconds(1.7e9 + elapsed_),
            rooms.at((x > 10 ? 2 : 0) + (y > 6 ? 1 : 0)),
            x,
            y,
            std::atan2(std::cos(elapsed_ / 14), std::cos(elapsed_ / 23)) + noise_(random_),
            100 - elapsed_ / 400 + noise_(random_)};
  }

 private:
  double step_;
  double elapsed_ = 0;
  std::mt19937_64 random_{16};
  std::normal_distribution<double> noise_{0, 0.01};
};

}  // namespace stemdb::bench
