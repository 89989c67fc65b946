// The forward pass alone: what a script makes of a stream while it happens.
#pragma once

#include <optional>
#include <vector>

#include "engine/episodes/steps/chain.h"

namespace stemdb::engine::episodes {

/// What one step has told. See Outlook.
struct Reading {
  std::vector<double> began{};
  double surprise = 0;
  double belief_shift = 0;
  double boundary = 0;
};

/// -ln P of each symbol of a translated trace, given those before.
std::vector<double> symbol_costs(const Chain& chain, const Trace& trace);

/// Follows one episode. The chain must outlive it.
class Filter {
 public:
  explicit Filter(const Chain& chain) : chain_(&chain) {}

  /// Says how many seconds the latest symbol lasted.
  void lasted(double duration);
  Reading observe(ValueId symbol, std::optional<std::size_t> hour = {});

  /// Over goal paths, or over hidden states if the script has no goals, given that the latest
  /// symbol has lasted so many seconds so far.
  [[nodiscard]] std::vector<double> goal_belief(double lasting = 0) const;
  /// For each symbol, the probability that it is the next to start, pauses aside.
  [[nodiscard]] std::vector<double> next_symbols() const;

 private:
  [[nodiscard]] std::vector<double> by_goal(const std::vector<double>& belief) const;
  // For each state, the part of its prior that comes with the end of the goal at `level`.
  [[nodiscard]] std::vector<double> arrivals(std::size_t level) const;

  const Chain* chain_;
  std::vector<double> belief_;  // Empty before the first step.
  ValueId symbol_ = unseen_value;
};

}  // namespace stemdb::engine::episodes
