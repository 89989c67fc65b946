// Forward-backward, normalised at every step, and Viterbi.
#include "engine/episodes/steps/posterior.h"

#include <algorithm>
#include <cmath>

namespace stemdb::engine::episodes {
namespace {

constexpr double converged_change = 1e-6;

std::vector<ValueId> tabulate(const Chain& chain, std::size_t steps, std::span<const Mem> mems) {
  chain.check_length(steps);
  std::vector<ValueId> known(steps * chain.variables(), not_known);
  for (const Mem& mem : mems) {
    for (std::size_t step = mem.first; step <= mem.last; ++step) {
      known[step * chain.variables() + mem.variable] = mem.value;
    }
  }
  return known;
}

// One Viterbi step: for each state, the best score of a way into it, and where that comes from.
void best_ways(const Chain& chain, const std::vector<double>& score, std::vector<double>& next,
               std::uint32_t* origin) {
  const Script& script = chain.script();
  const double jumped = script.jump / chain.states();
  const auto top = std::max_element(score.begin(), score.end());
  std::fill(next.begin(), next.end(), *top * jumped);
  std::fill_n(origin, next.size(), top - score.begin());
  for (std::size_t from = 0; from < score.size(); ++from) {
    if (score[from] <= *top * jumped) continue;
    const std::size_t own = chain.routine_of(from);
    const std::size_t position = from - chain.first_state(own);
    const auto& automaton = script.routines[own].automaton;
    const auto offer = [&](std::size_t routine, double succession) {
      const auto& entry = script.routines[routine].automaton.entry;
      for (std::size_t i = 0; i < entry.size(); ++i) {
        double learned = automaton.finish[position] * succession * entry[i];
        if (routine == own) learned += automaton.moves[position * entry.size() + i];
        const double way = score[from] * ((1 - script.jump) * learned + jumped);
        const std::size_t to = chain.first_state(routine) + i;
        if (way > next[to]) {
          next[to] = way;
          origin[to] = from;
        }
      }
    };
    offer(own, 0);
    for (const auto& successor : script.routines[own].successors) {
      offer(successor.to, successor.probability);
    }
  }
}

}  // namespace

Posterior::Posterior(const Chain& chain, std::size_t steps, std::span<const Mem> mems)
    : chain_(&chain),
      steps_(steps),
      known_(tabulate(chain, steps, mems)),
      forward_(steps * chain.states()),
      backward_(steps * chain.states(), 1.0),
      scratch_(chain.states()),
      scratch_step_(steps) {
  for (std::size_t step = 0; step < steps; ++step) log_likelihood_ += std::log(forward(step));
  for (std::size_t step = steps - 1; step-- > 0;) backward(step);
}

double Posterior::forward(std::size_t step) {
  const auto before = step == 0 ? std::span<double>{} : row(forward_, step - 1);
  const double probability =
      chain_->forward(before, &known_[step * chain_->variables()], row(forward_, step));
  require_possible(probability > 0);
  return probability;
}

void Posterior::backward(std::size_t step) {
  const auto later = row(backward_, step + 1);
  std::copy(later.begin(), later.end(), scratch_.begin());
  chain_->weigh(&known_[(step + 1) * chain_->variables()], scratch_);
  chain_->retreat(scratch_, row(backward_, step));
  normalise(row(backward_, step));
}

StepRange Posterior::add(const Mem& mem) {
  added_ = mem;
  scratch_step_ = steps_;
  old_known_.clear();
  changed_rows_.clear();
  old_rows_.clear();
  for (std::size_t step = mem.first; step <= mem.last; ++step) {
    ValueId& known = known_[step * chain_->variables() + mem.variable];
    old_known_.push_back(known);
    known = mem.value;
  }
  // Saves the row, has `pass` compute it again, and returns whether it has hardly changed.
  const auto redo = [&](std::span<double> values, const auto& pass) {
    changed_rows_.push_back(values.data());
    const auto old = old_rows_.insert(old_rows_.end(), values.begin(), values.end());
    pass();
    return std::equal(values.begin(), values.end(), old, [](double now, double was) {
      return std::abs(now - was) <= converged_change * was;
    });
  };
  StepRange changed{.first = mem.last, .end = mem.first};
  while (changed.end < steps_) {
    const std::size_t step = changed.end++;
    if (redo(row(forward_, step), [&] { forward(step); }) && step >= mem.last) break;
  }
  while (changed.first > 0) {
    const std::size_t step = --changed.first;
    if (redo(row(backward_, step), [&] { backward(step); }) && step < mem.first) break;
  }
  return changed;
}

void Posterior::undo() {
  const std::size_t states = chain_->states();
  scratch_step_ = steps_;
  for (std::size_t i = 0; i < old_known_.size(); ++i) {
    known_[(added_.first + i) * chain_->variables() + added_.variable] = old_known_[i];
  }
  for (std::size_t i = 0; i < changed_rows_.size(); ++i) {
    std::copy_n(&old_rows_[i * states], states, changed_rows_[i]);
  }
}

std::span<const double> Posterior::belief(std::size_t step) const {
  if (scratch_step_ != step) {
    const std::size_t states = chain_->states();
    std::transform(&forward_[step * states], &forward_[step * states] + states,
                   &backward_[step * states], scratch_.begin(), std::multiplies<>{});
    normalise(scratch_);
    scratch_step_ = step;
  }
  return scratch_;
}

double Posterior::probability(std::size_t step, std::size_t variable, ValueId value) const {
  const ValueId known = known_[step * chain_->variables() + variable];
  if (known != not_known) return known == value ? 1 : 0;
  return chain_->probability(belief(step), variable, value);
}

Guess Posterior::best(std::size_t step, std::size_t variable) const {
  const ValueId known = known_[step * chain_->variables() + variable];
  if (known != not_known) return {known, 1};
  return likeliest(chain_->distribution(belief(step), variable));
}

std::vector<std::uint32_t> viterbi(const Chain& chain, std::size_t steps, std::span<const Mem> mems,
                                   const Evidence& evidence) {
  const auto known = tabulate(chain, steps, mems);
  const auto maximise = [&](std::size_t /*step*/, auto&&... rows) { best_ways(chain, rows...); };
  return viterbi_path(steps, chain.start(), maximise,
                      [&](std::size_t step, std::span<double> score) {
                        chain.weigh(&known[step * chain.variables()], score);
                        if (evidence) evidence(step, score);
                        require_possible(normalise(score) > 0);
                      });
}

}  // namespace stemdb::engine::episodes
