// Forward-backward, normalised at every step, and Viterbi.
#include "engine/episodes/steps/posterior.h"

#include <algorithm>
#include <cmath>

namespace stemdb::engine::episodes {
namespace {

constexpr double settled = 1e-6;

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

double require_possible(double probability) {
  if (probability > 0) return probability;
  refuse("the script knows no goal path with all these goals");
}

// Whether `row` is close to the row that was last appended to `old`.
bool has_settled(std::span<const double> row, const std::vector<double>& old) {
  return std::equal(row.begin(), row.end(), old.end() - row.size(),
                    [](double now, double was) { return std::abs(now - was) <= settled * was; });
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
  const auto now = row(forward_, step);
  if (step == 0) {
    std::copy(chain_->start().begin(), chain_->start().end(), now.begin());
  } else {
    chain_->advance(row(forward_, step - 1), now);
  }
  chain_->weigh(&known_[step * chain_->variables()], now);
  return require_possible(normalise(now));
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
  old_forward_.clear();
  old_backward_.clear();
  for (std::size_t step = mem.first; step <= mem.last; ++step) {
    ValueId& known = known_[step * chain_->variables() + mem.variable];
    old_known_.push_back(known);
    known = mem.value;
  }
  StepRange changed{.first = mem.last, .end = mem.first};
  while (changed.end < steps_) {
    const auto now = row(forward_, changed.end);
    old_forward_.insert(old_forward_.end(), now.begin(), now.end());
    forward(changed.end++);
    if (changed.end > mem.last && has_settled(now, old_forward_)) break;
  }
  while (changed.first > 0) {
    const auto now = row(backward_, --changed.first);
    old_backward_.insert(old_backward_.end(), now.begin(), now.end());
    backward(changed.first);
    if (changed.first < mem.first && has_settled(now, old_backward_)) break;
  }
  return changed;
}

void Posterior::undo() {
  const std::size_t states = chain_->states();
  scratch_step_ = steps_;
  for (std::size_t i = 0; i < old_known_.size(); ++i) {
    known_[(added_.first + i) * chain_->variables() + added_.variable] = old_known_[i];
  }
  std::copy(old_forward_.begin(), old_forward_.end(), &forward_[added_.first * states]);
  for (std::size_t i = 0; i * states < old_backward_.size(); ++i) {
    std::copy_n(&old_backward_[i * states], states, &backward_[(added_.last - 1 - i) * states]);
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
  std::vector<std::uint32_t> origins(steps * chain.states());
  std::vector<double> score = chain.start();
  std::vector<double> next(score.size());
  for (std::size_t step = 0; step < steps; ++step) {
    if (step > 0) {
      best_ways(chain, score, next, &origins[step * chain.states()]);
      score.swap(next);
    }
    chain.weigh(&known[step * chain.variables()], score);
    if (evidence) evidence(step, score);
    require_possible(normalise(score));
  }
  std::vector<std::uint32_t> course(steps);
  course.back() = std::max_element(score.begin(), score.end()) - score.begin();
  for (std::size_t step = steps - 1; step > 0; --step) {
    course[step - 1] = origins[step * chain.states() + course[step]];
  }
  return course;
}

}  // namespace stemdb::engine::episodes
