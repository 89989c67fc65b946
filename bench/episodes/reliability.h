// Whether what is given a probability is right that often.
#pragma once

#include <array>
#include <string_view>

#include "bench/episodes/timeline.h"

namespace stemdb::bench {

struct Claim {
  Time from{};
  Time to{};
  Recalled belief{};
};

/// Claims in ten bins of probability.
class Reliability {
 public:
  void add(double probability, bool is_right, double weight = 1);
  /// Weighs each by its time, and holds it against the truth's first label.
  void add(const std::vector<Claim>& claims, const Timeline& truth);

  [[nodiscard]] double percent_right() const;
  /// The mean distance between what a bin says and what it has right, in points.
  [[nodiscard]] double error() const;

  static void print_header();
  /// For each bin with a hundredth of the weight, the percentages said and right.
  void print(std::string_view name) const;

 private:
  struct Bin {
    double weight = 0;
    double said = 0;
    double right = 0;
  };

  std::array<Bin, 10> bins_{};
  double weight_ = 0;
};

}  // namespace stemdb::bench
