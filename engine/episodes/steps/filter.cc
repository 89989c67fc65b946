// One step of filtering, with its surprise, uncertainty and boundaries.
#include "engine/episodes/steps/filter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/episodes/steps/times.h"

namespace stemdb::engine::episodes {

std::vector<double> symbol_costs(const Chain& chain, const Trace& trace) {
  std::vector<double> belief;
  std::vector<double> next;
  std::vector<ValueId> known(trace.variables, not_known);
  std::vector<double> costs(trace.steps());
  for (std::size_t step = 0; step < trace.steps(); ++step) {
    known.back() = trace.symbol(step);
    next.resize(chain.states());
    costs[step] = -std::log(chain.forward(belief, known.data(), next));
    belief.swap(next);
  }
  return costs;
}

void Filter::lasted(double duration) {
  if (belief_.empty()) return;
  weigh_duration(*chain_, symbol_, duration, belief_);
  normalise(belief_);
}

Reading Filter::observe(ValueId symbol, std::optional<std::size_t> hour) {
  const std::size_t levels = chain_->script().levels();
  std::vector<double> prior(chain_->states());
  chain_->advance(belief_, prior);
  std::vector<double> expected = prior;
  if (hour) weigh_hour(*chain_, *hour, expected);
  normalise(expected);
  std::vector<double> posterior(prior.size());
  std::ranges::transform(expected, chain_->emission(symbol), posterior.begin(), std::multiplies{});

  Reading reading{.surprise = -std::log(normalise(posterior))};
  reading.belief_shift = divergence(by_goal(posterior), by_goal(expected));

  for (std::size_t level = 0; level < std::max<std::size_t>(levels, 1); ++level) {
    const auto arrived = belief_.empty() ? prior : arrivals(level);
    reading.boundary = 0;
    for (std::size_t state = 0; state < prior.size(); ++state) {
      if (prior[state] > 0) reading.boundary += posterior[state] * arrived[state] / prior[state];
    }
    reading.boundary = std::min(1.0, reading.boundary);
    if (levels == 0) break;
    reading.began.push_back(reading.boundary);
  }

  belief_ = std::move(posterior);
  symbol_ = symbol;
  return reading;
}

std::vector<double> Filter::goal_belief(double lasting) const {
  std::vector<double> belief = belief_;
  if (lasting > 0) weigh_lasting(*chain_, symbol_, lasting, belief);
  normalise(belief);
  return by_goal(belief);
}

std::vector<double> Filter::next_symbols() const {
  constexpr int steps_ahead = 3;
  const Script& script = chain_->script();
  const auto& alphabet = script.alphabets.back();
  const std::size_t pause =
      std::find(alphabet.begin() + 1, alphabet.end(), no_label) - alphabet.begin();
  std::vector<double> chances(alphabet.size());
  std::vector<double> belief = belief_;
  std::vector<double> prior(belief.size());
  double undecided = 1;
  for (int ahead = 0; ahead < steps_ahead; ++ahead) {
    chain_->advance(belief, prior);
    std::vector<double> symbols = chain_->distribution(prior, script.levels());
    std::ranges::fill(belief, 0);
    const auto look_past = [&](std::size_t symbol) {
      const auto emission = chain_->emission(symbol);
      for (std::size_t state = 0; state < prior.size(); ++state) {
        belief[state] += prior[state] * emission[state];
      }
      symbols[symbol] = 0;
    };
    if (pause < alphabet.size()) look_past(pause);
    const bool merges = ahead == 0 ? script.layout.merge : !script.symbols_repeat();
    if (merges && symbol_ != pause) look_past(symbol_);
    for (std::size_t i = 0; i < symbols.size(); ++i) chances[i] += undecided * symbols[i];
    undecided *= normalise(belief);
  }
  normalise(chances);
  return chances;
}

std::vector<double> Filter::by_goal(const std::vector<double>& belief) const {
  if (chain_->script().levels() == 0) return belief;
  std::vector<double> paths(chain_->script().routines.size());
  for (std::size_t state = 0; state < belief.size(); ++state) {
    paths[chain_->routine_of(state)] += belief[state];
  }
  return paths;
}

std::vector<double> Filter::arrivals(std::size_t level) const {
  const Script& script = chain_->script();
  const auto& routines = script.routines;
  const bool finest = level + 1 >= script.levels();
  const auto prefix = [&](std::size_t routine) {
    const auto& goals = routines[routine].goals;
    return std::span{goals}.first(std::min(level + 1, goals.size()));
  };
  std::vector<double> entered(routines.size());
  std::map<std::vector<ValueId>, double> held;  // The belief in each path down to `level`.
  for (std::size_t from = 0; from < routines.size(); ++from) {
    held[{prefix(from).begin(), prefix(from).end()}] +=
        std::accumulate(belief_.data() + chain_->first_state(from),
                        belief_.data() + chain_->first_state(from + 1), 0.0);
    const double finished = chain_->finishing(belief_, from);
    const auto repeats = [&](const storage::Successor& next) {
      return !finest && std::ranges::equal(prefix(from), prefix(next.to));
    };
    for (const auto& next : routines[from].successors) {
      if (!repeats(next)) entered[next.to] += finished * next.probability;
    }
    for (const auto& next : routines[from].sequels) {
      if (repeats(next)) entered[next.to] += finished * next.probability;
    }
  }
  std::vector<double> arrived;
  for (std::size_t to = 0; to < routines.size(); ++to) {
    const double elsewhere = std::max(0.0, 1 - held[{prefix(to).begin(), prefix(to).end()}]);
    for (const double entry : routines[to].automaton.entry) {
      arrived.push_back((1 - script.jump) * entered[to] * entry +
                        script.jump / chain_->states() * elsewhere);
    }
  }
  return arrived;
}

}  // namespace stemdb::engine::episodes
