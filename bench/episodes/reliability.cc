#include "bench/episodes/reliability.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace stemdb::bench {

void Reliability::add(double probability, bool is_right, double weight) {
  Bin& bin = bins_.at(std::min<std::size_t>(9, 10 * probability));
  bin.weight += weight;
  bin.said += weight * probability;
  bin.right += is_right ? weight : 0;
  weight_ += weight;
}

void Reliability::add(const std::vector<Claim>& claims, const Timeline& truth) {
  for (const auto& [from, to, belief] : claims) {
    for (auto run = std::ranges::upper_bound(truth, from, {}, &Run::to);
         run != truth.end() && run->from < to; ++run) {
      const Duration shared = std::min(to, run->to) - std::max(from, run->from);
      add(belief.probability, belief.label == run->labels[0], shared.count());
    }
  }
}

double Reliability::percent_right() const {
  double right = 0;
  for (const Bin& bin : bins_) right += bin.right;
  return 100 * right / weight_;
}

double Reliability::error() const {
  double error = 0;
  for (const Bin& bin : bins_) error += std::abs(bin.said - bin.right);
  return 100 * error / weight_;
}

void Reliability::print_header() {
  fmt::print("{:26} right  error  percent said/right, in bins of a tenth\n", "calibration");
}

void Reliability::print(std::string_view name) const {
  fmt::print("{:26} {:4.1f}% {:6.1f} ", name, percent_right(), error());
  for (const Bin& bin : bins_) {
    if (bin.weight < weight_ / 100) {
      fmt::print("{:8}", "");
    } else {
      fmt::print(" {:3.0f}/{:<3.0f}", 100 * bin.said / bin.weight, 100 * bin.right / bin.weight);
    }
  }
  fmt::print("\n");
}

}  // namespace stemdb::bench
