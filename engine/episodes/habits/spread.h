// A distribution that is known from samples, with tails that reach beyond them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "storage/derived/episode_records.h"

namespace stemdb::engine::episodes {

using storage::Sample;

inline constexpr double least_chance = 1e-100;

/// How much what started at one hour of the day tells of what starts at another: from 0 to 1.
/// It is a Gaussian around the clock. `stemdb_episodes_bench validate` judges a change of its
/// width.
double closeness(double hour, double other, double width = 1);

/// Merges observations of one hour that lie within 6% of each other.
std::vector<Sample> digest(std::vector<Sample> observations);

/// Takes from digested samples up to `most` at either end that the rest make wildly improbable, so
/// that one fall does not teach that falls are usual. The unit is as in a Spread.
void drop_outliers(std::vector<Sample>& samples, double unit, std::size_t most);

class Spread {
 public:
  /// Amounts that differ by less than `unit`, or by a twentieth, are taken to be much alike.
  explicit Spread(double unit) : unit_(unit) {}

  /// Given the hour of the day, samples from about then count most. Together they count as no more
  /// than `most` observations.
  Spread& add(std::span<const Sample> samples, std::optional<double> hour = {}, double most = 1e18);

  [[nodiscard]] bool empty() const { return points_.empty(); }
  [[nodiscard]] double mean() const;
  /// Of the samples above `floor`. It is `floor` if there are none.
  [[nodiscard]] double quantile(double share, double floor = 0) const;

  /// The probability of so much or more, which is 1 without samples. Of W samples, say that the
  /// k = min(4, W / 2) largest exceed u by E in all. Beyond u, amounts are exponential with an
  /// uncertain rate:
  ///
  ///   P = (k + 1/2) / (W + 1/2) (1 + (amount - u) / (E + (k + 1) (u / 20 + unit) + u / W))^-(k +
  ///   1)
  [[nodiscard]] double chance_above(double amount) const;
  /// Of so little or less, likewise.
  [[nodiscard]] double chance_below(double amount) const;

 private:
  struct Point {
    double amount;
    double weight;
  };

  // The points run from the extreme inwards, and `sign` makes the extreme the largest.
  [[nodiscard]] double tail(auto first, auto last, double sign, double amount) const;

  double unit_;
  std::vector<Point> points_;  // Ascending.
  double weight_ = 0;
};

}  // namespace stemdb::engine::episodes
