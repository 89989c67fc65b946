// One step of the chain, forward or back, and its marginals.
#include "engine/episodes/steps/chain.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace stemdb::engine::episodes {
namespace {

using PerRoutine = std::array<double, limits::goal_paths + 1>;

double dot(const double* left, const double* right, std::size_t size) {
  return std::inner_product(left, left + size, right, 0.0);
}

}  // namespace

Chain::Chain(const Script& script) : script_(&script) {
  for (std::size_t index = 0; index < script.routines.size(); ++index) {
    first_.push_back(states());
    routine_of_.resize(states() + script.routines[index].automaton.entry.size(), index);
  }
  first_.push_back(states());

  const std::size_t symbols = script.alphabets.back().size();
  emissions_.assign(symbols * states(), script.noise / symbols);
  for (std::size_t state = 0; state < states(); ++state) {
    const auto& routine = script.routines[routine_of_[state]];
    const std::size_t position = state - first_[routine_of_[state]];
    start_.push_back((1 - script.jump) * routine.start * routine.automaton.entry[position] +
                     script.jump / states());
    for (std::size_t i = 0; i < routine.symbols.size(); ++i) {
      emissions_[routine.symbols[i] * states() + state] +=
          (1 - script.noise) * routine.automaton.emissions[position * routine.symbols.size() + i];
    }
  }
}

double Chain::finishing(std::span<const double> belief, std::size_t routine) const {
  const auto& finish = script_->routines[routine].automaton.finish;
  return dot(&belief[first_[routine]], finish.data(), finish.size());
}

void Chain::advance(std::span<const double> belief, std::span<double> next) const {
  if (belief.empty()) {
    std::copy(start_.begin(), start_.end(), next.begin());
    return;
  }
  const auto& routines = script_->routines;
  PerRoutine entered;
  std::fill_n(entered.begin(), routines.size(), 0.0);
  for (std::size_t index = 0; index < routines.size(); ++index) {
    const double finished = finishing(belief, index);
    if (finished == 0) continue;
    for (const auto& successor : routines[index].successors) {
      entered[successor.to] += finished * successor.probability;
    }
  }
  const double kept = 1 - script_->jump;
  const double jumped = script_->jump / states();
  for (std::size_t index = 0; index < routines.size(); ++index) {
    const auto& automaton = routines[index].automaton;
    const std::size_t size = automaton.entry.size();
    const double* from = &belief[first_[index]];
    const double* moves = automaton.moves.data();
    for (std::size_t to = 0; to < size; ++to) {
      double sum = entered[index] * automaton.entry[to];
      for (std::size_t i = 0; i < size; ++i) sum += from[i] * moves[i * size + to];
      next[first_[index] + to] = kept * sum + jumped;
    }
  }
}

double Chain::forward(std::span<const double> belief, const ValueId* known,
                      std::span<double> next) const {
  advance(belief, next);
  weigh(known, next);
  return normalise(next);
}

void Chain::retreat(std::span<const double> later, std::span<double> earlier) const {
  const auto& routines = script_->routines;
  PerRoutine on_entry;
  for (std::size_t index = 0; index < routines.size(); ++index) {
    const auto& entry = routines[index].automaton.entry;
    on_entry[index] = dot(&later[first_[index]], entry.data(), entry.size());
  }
  const double kept = 1 - script_->jump;
  const double jumped = script_->jump / states() * std::accumulate(later.begin(), later.end(), 0.0);
  for (std::size_t index = 0; index < routines.size(); ++index) {
    double on_finish = 0;
    for (const auto& successor : routines[index].successors) {
      on_finish += successor.probability * on_entry[successor.to];
    }
    const auto& automaton = routines[index].automaton;
    const std::size_t size = automaton.entry.size();
    for (std::size_t from = 0; from < size; ++from) {
      const double moved = dot(&automaton.moves[from * size], &later[first_[index]], size);
      earlier[first_[index] + from] = kept * (moved + automaton.finish[from] * on_finish) + jumped;
    }
  }
}

void Chain::weigh(const ValueId* known, std::span<double> belief) const {
  const std::size_t levels = script_->levels();
  for (std::size_t level = 0; level < levels; ++level) {
    if (known[level] == not_known) continue;
    for (std::size_t index = 0; index < script_->routines.size(); ++index) {
      if (script_->routines[index].goals[level] != known[level]) {
        std::fill(belief.data() + first_[index], belief.data() + first_[index + 1], 0.0);
      }
    }
  }
  if (known[levels] == not_known) return;
  const auto likelihood = emission(known[levels]);
  for (std::size_t state = 0; state < belief.size(); ++state) belief[state] *= likelihood[state];
}

double Chain::probability(std::span<const double> belief, std::size_t variable,
                          ValueId value) const {
  if (variable == script_->levels()) return dot(belief.data(), emission(value).data(), states());
  double sum = 0;
  for (std::size_t index = 0; index < script_->routines.size(); ++index) {
    if (script_->routines[index].goals[variable] == value) {
      sum = std::accumulate(belief.data() + first_[index], belief.data() + first_[index + 1], sum);
    }
  }
  return sum;
}

std::vector<double> Chain::distribution(std::span<const double> belief,
                                        std::size_t variable) const {
  const std::size_t size = script_->alphabets[variable].size();
  const bool is_symbol = variable == script_->levels();
  std::vector<double> result(size, is_symbol ? script_->noise / size : 0.0);
  for (std::size_t state = 0; state < states(); ++state) {
    if (belief[state] == 0) continue;
    const auto& routine = script_->routines[routine_of_[state]];
    if (!is_symbol) {
      result[routine.goals[variable]] += belief[state];
      continue;
    }
    const std::size_t count = routine.symbols.size();
    const double* row = &routine.automaton.emissions[(state - first_[routine_of_[state]]) * count];
    const double weight = (1 - script_->noise) * belief[state];
    for (std::size_t i = 0; i < count; ++i) result[routine.symbols[i]] += weight * row[i];
  }
  return result;
}

void Chain::check_length(std::size_t steps) const {
  require(steps * states() <= limits::episode_cells,
          "an episode has {} steps, and a script of {} states allows {}: learn one "
          "with shorter episodes or fewer hidden states",
          steps, states(), limits::episode_cells / states());
}

}  // namespace stemdb::engine::episodes
