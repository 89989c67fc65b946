#include "engine/episodes/script/calibration.h"

#include <cmath>

namespace stemdb::engine::episodes {
namespace {

constexpr double seconds_per_claim = 1800;
constexpr double boldness_variance = 4;  // Of its prior.
constexpr double most_boldness = 10;
constexpr int halvings = 16;

struct Claim {
  double probability;
  double weight;
  bool is_right;
};

double emboldened(double probability, double odds_factor) {
  const double raised = probability * odds_factor;
  return raised / (raised + std::max(0.0, 1 - probability));
}

// Bisects the slope of the log posterior, which falls throughout.
float best_boldness(const std::vector<Claim>& claims) {
  double boldness = 0;
  double step = most_boldness / 2;
  for (int round = 0; round < halvings; ++round, step /= 2) {
    const double factor = std::exp(boldness);
    double slope = -boldness / boldness_variance;
    for (const Claim& claim : claims) {
      slope += claim.weight * ((claim.is_right ? 1 : 0) - emboldened(claim.probability, factor));
    }
    boldness += slope > 0 ? step : -step;
  }
  return static_cast<float>(boldness);
}

}  // namespace

std::vector<Time> trust_times(Interval span) {
  std::vector<Time> times(storage::trust_parts);
  const Duration part = (span.to - span.from) / storage::trust_parts;
  for (std::size_t i = 0; i < times.size(); ++i) {
    times[i] = span.from + part * static_cast<int>(i) + part / 2;
  }
  return times;
}

std::vector<float> fit_boldness(const std::vector<BelievedStep>& recalled, const Trace& truth,
                                bool by_clock) {
  std::vector<float> boldness;
  for (std::size_t variable = 0; variable < truth.variables; ++variable) {
    std::vector<Claim> claims;
    for (std::size_t i = 0, step = 0; i < recalled.size() && step < truth.steps();) {
      const Belief& belief = recalled[i].variables[variable];
      const Time until = std::min(recalled[i].to, truth.times[step + 1]);
      const double shared = seconds(until - std::max(recalled[i].from, truth.times[step]));
      if (belief.source == Recalled::Source::inferred) {
        claims.push_back({belief.probability, by_clock ? shared / seconds_per_claim : 1,
                          belief.code == truth.code(step, variable)});
      }
      const bool ends_first = recalled[i].to == until;
      if (!by_clock || ends_first) ++i;
      if (!by_clock || !ends_first) ++step;
    }
    boldness.push_back(best_boldness(claims));
  }
  return boldness;
}

void apply_boldness(const storage::Episode& episode, std::vector<BelievedStep>& recalled) {
  for (std::size_t variable = 0; variable < episode.boldness.size(); ++variable) {
    const double factor = std::exp(episode.boldness[variable]);
    for (BelievedStep& step : recalled) {
      double& probability = step.variables[variable].probability;
      probability = emboldened(probability, factor);
    }
  }
}

void apply_trust(const storage::Episode& episode, std::vector<BelievedStep>& recalled) {
  const std::size_t levels = episode.trust.size() / storage::trust_parts;
  const double length = seconds(episode.span.to - episode.span.from + Duration{1});
  const auto part_at = [&](Time time) {
    const double part = storage::trust_parts * seconds(time - episode.span.from) / length;
    return std::min(static_cast<std::size_t>(std::max(0.0, part)), storage::trust_parts - 1);
  };
  for (BelievedStep& step : recalled) {
    const std::size_t first = part_at(step.from);
    const std::size_t last = std::max(first, part_at(step.to));
    for (std::size_t level = 0; level < levels; ++level) {
      Belief& belief = step.variables[level];
      if (belief.source == Recalled::Source::assumed) continue;
      double sum = 0;
      for (auto part = first; part <= last; ++part) sum += episode.trust[part * levels + level];
      belief.probability *= sum / (last - first + 1) / storage::full_trust;
    }
  }
}

}  // namespace stemdb::engine::episodes
