// The paper's baseline, GAM (Shen et al. 2013), as it behaves when trained on exact events with
// its thresholds off: the Euclidean nearest neighbour over all inputs, a missing one being zero.
#pragma once

#include <bit>
#include <cmath>
#include <limits>
#include <span>

#include "bench/paper/coding.h"

namespace stemdb::paper {

inline double squared_distance(const Pattern& a, const Pattern& b) {
  const auto square = [](double x) { return x * x; };
  const std::size_t bits = (a.object ^ b.object).count() + (a.activity ^ b.activity).count() +
                           (a.landmark ^ b.landmark).count();
  return static_cast<double>(bits) + square(a.second - b.second) +
         square(a.coordinate[0] - b.coordinate[0]) + square(a.coordinate[1] - b.coordinate[1]);
}

/// The Euclidean distance as a share of the greatest there can be.
inline double recall_error(const Pattern& a, const Pattern& b) {
  const std::size_t values = a.object.size() + a.activity.size() + a.landmark.size() + 3;
  return std::sqrt(squared_distance(a, b) / static_cast<double>(values));
}

/// The position in `memory` of the nearest pattern.
inline std::size_t gam_recall(std::span<const Pattern> memory, Pattern cue, Kept kept) {
  if (!kept[object]) cue.object = 0;
  if (!kept[activity]) cue.activity = 0;
  if (!kept[moment]) cue.second = 0;
  if (!kept[coordinate]) cue.coordinate = {};
  if (!kept[landmark]) cue.landmark = 0;
  std::size_t nearest = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t position = 0; position < memory.size(); ++position) {
    const double distance = squared_distance(memory[position], cue);
    if (distance < least) {
      least = distance;
      nearest = position;
    }
  }
  return nearest;
}

}  // namespace stemdb::paper
