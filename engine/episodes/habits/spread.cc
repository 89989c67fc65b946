#include "engine/episodes/habits/spread.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace stemdb::engine::episodes {
namespace {

// `stemdb_episodes_bench validate` judges a change to these.
constexpr double tail_samples = 4;
constexpr double other_hours = 3;  // What all samples count for together, whatever their hour.

constexpr double outlier_chance = 0.01;  // Of any among so many.
constexpr double least_usual_samples = 5;
constexpr double least_relative_scale = 0.05;

}  // namespace

double closeness(double hour, double other, double width) {
  const double apart = std::abs(std::remainder(hour - other, storage::hours_per_day));
  return std::exp(-apart * apart / (2 * width * width));
}

std::vector<Sample> digest(std::vector<Sample> observations) {
  const auto cell = [](const Sample& sample) {
    return std::pair{std::lround(16 * std::asinh(1000.0 * sample.amount)), sample.hour};
  };
  std::ranges::sort(observations, {}, [](const Sample& each) {
    return std::pair{each.hour, each.amount};
  });
  std::vector<Sample> merged;
  for (auto next = observations.begin(); next != observations.end();) {
    const auto own = cell(*next);
    double sum = 0;
    Sample sample{.hour = next->hour};
    for (; next != observations.end() && cell(*next) == own; ++next) {
      sum += double{next->amount} * next->count;
      sample.count += next->count;
    }
    sample.amount = static_cast<float>(sum / sample.count);
    merged.push_back(sample);
  }
  std::ranges::stable_sort(merged, {}, &Sample::amount);
  return merged;
}

void drop_outliers(std::vector<Sample>& samples, double unit, std::size_t most) {
  double all = 0;
  for (const Sample& sample : samples) all += sample.count;
  for (const bool high : {true, false}) {
    std::size_t outliers = 0;
    double taken = 0;
    for (std::size_t count = 1; count < samples.size(); ++count) {
      const std::size_t last = high ? samples.size() - count : count - 1;
      taken += samples[last].count;
      if (taken > most || all - taken < least_usual_samples) break;
      const std::span<const Sample> sorted{samples};
      const Spread rest = Spread{unit}.add(high ? sorted.first(last) : sorted.subspan(count));
      const double amount = samples[last].amount;
      const double chance = high ? rest.chance_above(amount) : rest.chance_below(amount);
      if (chance * all < outlier_chance) outliers = count;
    }
    const auto first = high ? samples.end() - outliers : samples.begin();
    samples.erase(first, first + outliers);
  }
}

Spread& Spread::add(std::span<const Sample> samples, std::optional<double> hour, double most) {
  double count = 0;
  for (const Sample& sample : samples) count += sample.count;
  std::array<double, storage::hours_per_day> weights{};
  for (std::size_t own = 0; own < weights.size() && count > 0; ++own) {
    weights[own] = hour ? std::min(1.0, closeness(own + 0.5, *hour) + other_hours / count) : 1;
  }
  double total = 0;
  for (const Sample& sample : samples) total += sample.count * weights[sample.hour];
  const std::size_t old = points_.size();
  for (const Sample& sample : samples) {
    if (sample.count == 0) continue;
    const double weight = sample.count * weights[sample.hour] * std::min(1.0, most / total);
    points_.push_back({sample.amount, weight});
    weight_ += weight;
  }
  std::ranges::inplace_merge(points_, points_.begin() + old, {}, &Point::amount);
  return *this;
}

double Spread::mean() const {
  double mean = 0;
  for (const Point& point : points_) mean += point.amount * point.weight / weight_;
  return mean;
}

double Spread::quantile(double share, double floor) const {
  const auto first = std::ranges::upper_bound(points_, floor, {}, &Point::amount);
  double left = 0;
  for (auto point = first; point != points_.end(); ++point) left += share * point->weight;
  for (auto point = first; point != points_.end(); ++point) {
    left -= point->weight;
    if (left <= 0 || point + 1 == points_.end()) return point->amount;
  }
  return floor;
}

double Spread::tail(auto first, auto last, double sign, double amount) const {
  const double extremes = std::min(tail_samples, weight_ / 2);
  double as_far = 0.5;  // The weight of the samples that are at least as extreme.
  for (auto point = first; point != last && sign * point->amount >= sign * amount; ++point) {
    as_far += point->weight;
  }
  double passed = 0;
  double sum = 0;
  for (auto point = first; point != last; ++point) {
    const double own = sign * point->amount;
    if (passed + point->weight >= extremes) {
      const double beyond = sign * amount - own;
      if (beyond <= 0) break;
      const double size = std::abs(own);
      const double scale = sum - passed * own + size / weight_ +
                           (extremes + 1) * (least_relative_scale * size + unit_);
      as_far =
          std::max(as_far - 0.5, (extremes + 0.5) * std::pow(1 + beyond / scale, -extremes - 1));
      break;
    }
    passed += point->weight;
    sum += point->weight * own;
  }
  return as_far / (weight_ + 0.5);
}

double Spread::chance_above(double amount) const {
  return tail(points_.rbegin(), points_.rend(), 1, amount);
}

double Spread::chance_below(double amount) const {
  return tail(points_.begin(), points_.end(), -1, amount);
}

}  // namespace stemdb::engine::episodes
