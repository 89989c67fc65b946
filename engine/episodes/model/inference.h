// The arithmetic that both models share: normalising, the mode of a distribution, and Viterbi.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "engine/episodes/segment/trace.h"

namespace stemdb::engine::episodes {

/// Scores that differ by less than this are tied.
inline constexpr double tie = 1e-9;

/// Refuses mems that no sequence of states agrees with.
inline void require_possible(bool possible) {
  require(possible, "the script knows no goal path with all these goals");
}

/// Scales to a sum of 1, and returns the sum that it had.
inline double normalise(std::span<double> weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (sum > 0) {
    const double factor = 1 / sum;
    for (double& weight : weights) weight *= factor;
  }
  return sum;
}

inline double entropy(const std::vector<double>& belief) {
  double sum = 0;
  for (const double share : belief) sum -= share > 0 ? share * std::log(share) : 0;
  return std::max(0.0, sum);
}

/// Kullback and Leibler's.
inline double divergence(const std::vector<double>& after, const std::vector<double>& before) {
  double sum = 0;
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (after[i] > 0 && before[i] > 0) sum += after[i] * std::log(after[i] / before[i]);
  }
  return std::max(0.0, sum);
}

/// A value with its probability.
struct Guess {
  ValueId value = unseen_value;
  double probability = 0;
};

/// Ties go to the lower value. unseen_value, which names nothing, wins only if it stands alone.
inline Guess likeliest(const std::vector<double>& distribution) {
  Guess best;
  for (std::size_t value = 1; value < distribution.size(); ++value) {
    if (distribution[value] > best.probability + tie) {
      best = {static_cast<ValueId>(value), distribution[value]};
    }
  }
  if (best.value == unseen_value) best.probability = distribution[unseen_value];
  return best;
}

/// The likeliest sequence of states, from the start distribution `score`.
/// `maximise(t, score, next, origin)` sets next[j] = max_i score[i] A_t(i, j), and origin[j] = i.
/// `observe(t, score)` multiplies by the evidence at t, and normalises.
std::vector<std::uint32_t> viterbi_path(std::size_t length, std::vector<double> score,
                                        const auto& maximise, const auto& observe) {
  const std::size_t states = score.size();
  std::vector<std::uint32_t> origins(length * states);
  std::vector<double> next(states);
  observe(0, score);
  for (std::size_t t = 1; t < length; ++t) {
    maximise(t, score, next, &origins[t * states]);
    score.swap(next);
    observe(t, score);
  }
  std::vector<std::uint32_t> path(length);
  path.back() = std::max_element(score.begin(), score.end()) - score.begin();
  for (std::size_t t = length - 1; t > 0; --t) path[t - 1] = origins[t * states + path[t]];
  return path;
}

}  // namespace stemdb::engine::episodes
