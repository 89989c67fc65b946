// The forward pass alone: what a script makes of a stream while it happens.
#pragma once

#include <optional>
#include <vector>

#include "engine/episodes/steps/chain.h"

namespace stemdb::engine::episodes {

/// See Outlook, of which this is the form without labels.
struct Reading {
  std::vector<Guess> goals{};
  std::vector<double> began{};
  Guess next{};
  double surprise = 0;
  double belief_shift = 0;
  double uncertainty = 0;
  double boundary = 0;
};

/// Follows one episode. The chain must outlive it.
class Filter {
 public:
  explicit Filter(const Chain& chain) : chain_(&chain) {}

  /// Says how many seconds the latest symbol lasted.
  void lasted(double duration);
  Reading observe(ValueId symbol, std::optional<std::size_t> hour = {});

 private:
  // Over goal paths, or over hidden states if the script has no goals.
  [[nodiscard]] std::vector<double> goal_belief(const std::vector<double>& belief) const;
  // For each state, the part of its prior that comes with the end of the goal at `level`.
  [[nodiscard]] std::vector<double> arrivals(std::size_t level) const;

  const Chain* chain_;
  std::vector<double> belief_;  // Empty before the first step.
  ValueId symbol_ = unseen_value;
};

}  // namespace stemdb::engine::episodes
