// What a script believes about every step of an episode, given mems: forward-backward and Viterbi.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/episodes/steps/chain.h"

namespace stemdb::engine::episodes {

/// Steps from `first` up to, but without, `end`.
struct StepRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

/// For one thread at a time. The chain must outlive it.
class Posterior {
 public:
  /// Exact. Throws invalid_argument if no sequence of states agrees with all the mems.
  Posterior(const Chain& chain, std::size_t steps, std::span<const Mem> mems);

  /// Adds a mem, and passes its news outward only while it moves some state's weight by more than
  /// a millionth of itself. That serves the search for mems; recall builds a new Posterior.
  /// Returns the steps whose beliefs changed.
  StepRange add(const Mem& mem);
  /// Takes back the last add().
  void undo();

  [[nodiscard]] bool is_known(std::size_t step, std::size_t variable) const {
    return known_[step * chain_->variables() + variable] != not_known;
  }
  [[nodiscard]] double probability(std::size_t step, std::size_t variable, ValueId value) const;
  [[nodiscard]] Guess best(std::size_t step, std::size_t variable) const;
  /// ln P of the mems that it was built with.
  [[nodiscard]] double log_likelihood() const { return log_likelihood_; }

 private:
  std::span<double> row(std::vector<double>& table, std::size_t step) const {
    return {&table[step * chain_->states()], chain_->states()};
  }
  double forward(std::size_t step);
  void backward(std::size_t step);
  std::span<const double> belief(std::size_t step) const;

  const Chain* chain_;
  std::size_t steps_;
  std::vector<ValueId> known_;    // By step, then variable.
  std::vector<double> forward_;   // By step, then state. It includes the step's own mems.
  std::vector<double> backward_;  // It does not.
  double log_likelihood_ = 0;

  Mem added_;  // With what it overwrote, in the order of writing.
  std::vector<ValueId> old_known_;
  std::vector<double*> changed_rows_;  // Of forward_ and backward_.
  std::vector<double> old_rows_;

  mutable std::vector<double> scratch_;
  mutable std::size_t scratch_step_;  // Whose belief scratch_ holds; steps_ for none.
};

/// Multiplies a step's belief by further evidence.
using Evidence = std::function<void(std::size_t step, std::span<double> belief)>;

/// The likeliest sequence of states that agrees with the mems.
std::vector<std::uint32_t> viterbi(const Chain& chain, std::size_t steps, std::span<const Mem> mems,
                                   const Evidence& evidence = {});

}  // namespace stemdb::engine::episodes
