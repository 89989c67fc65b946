// A script as a hidden Markov chain over (goal path, position in its automaton).
//
//   P(t | s) = (1 - jump) (move(s, t) + finish(s) successor(s, t) entry(t)) + jump / states
//   P(symbol | s) = (1 - noise) emission(s, symbol) + noise / symbols
//
// A transition is applied in those factors, at a tenth of the cost of the multiplied-out matrix.
// The loops have a fixed order, so that an exact episode is recalled alike on every CPU.
#pragma once

#include <span>
#include <vector>

#include "engine/episodes/model/inference.h"

namespace stemdb::engine::episodes {

/// Stands for a variable of which no mem speaks.
inline constexpr ValueId not_known = 0xFFFF;

/// Immutable. The script must outlive it.
class Chain {
 public:
  explicit Chain(const Script& script);

  [[nodiscard]] const Script& script() const { return *script_; }
  [[nodiscard]] std::size_t states() const { return routine_of_.size(); }
  [[nodiscard]] std::size_t variables() const { return script_->alphabets.size(); }
  [[nodiscard]] std::size_t routine_of(std::size_t state) const { return routine_of_[state]; }
  /// A routine's states are consecutive. One past the last routine gives states().
  [[nodiscard]] std::size_t first_state(std::size_t routine) const { return first_[routine]; }
  [[nodiscard]] const std::vector<double>& start() const { return start_; }
  [[nodiscard]] std::span<const double> emission(ValueId symbol) const {
    return {&emissions_[symbol * states()], states()};
  }

  /// The probability, under `belief`, that the routine finishes now.
  [[nodiscard]] double finishing(std::span<const double> belief, std::size_t routine) const;
  /// The prior of the next step, from a belief that sums to 1, or is empty before the first step.
  void advance(std::span<const double> belief, std::span<double> next) const;
  /// One step of the forward pass: advance(), weigh() and normalise. Returns P(known | all before).
  double forward(std::span<const double> belief, const ValueId* known,
                 std::span<double> next) const;
  /// One step back: the likelihood of what follows, for each state.
  void retreat(std::span<const double> later, std::span<double> earlier) const;
  /// Multiplies by the likelihood of one step's variables, each a value or not_known.
  void weigh(const ValueId* known, std::span<double> belief) const;

  [[nodiscard]] double probability(std::span<const double> belief, std::size_t variable,
                                   ValueId value) const;
  [[nodiscard]] std::vector<double> distribution(std::span<const double> belief,
                                                 std::size_t variable) const;

  /// Throws invalid_argument if inference over so many steps would pass the limit on memory.
  void check_length(std::size_t steps) const;

 private:
  const Script* script_;
  std::vector<std::size_t> first_;
  std::vector<std::uint32_t> routine_of_;
  std::vector<double> start_;
  std::vector<double> emissions_;  // By symbol, then state.
};

}  // namespace stemdb::engine::episodes
