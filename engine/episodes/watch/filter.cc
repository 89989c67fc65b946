// One step of filtering, with its surprise, uncertainty and boundaries.
#include "engine/episodes/watch/filter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/episodes/steps/times.h"

namespace stemdb::engine::episodes {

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
  const auto before = goal_belief(expected);
  const auto after = goal_belief(posterior);
  for (std::size_t goal = 0; goal < after.size(); ++goal) {
    if (after[goal] == 0) continue;
    reading.belief_shift += after[goal] * std::log(after[goal] / before[goal]);
    reading.uncertainty -= after[goal] * std::log(after[goal]);
  }
  reading.belief_shift = std::max(0.0, reading.belief_shift);

  for (std::size_t level = 0; level < std::max<std::size_t>(levels, 1); ++level) {
    const auto arrived = belief_.empty() ? prior : arrivals(level);
    reading.boundary = 0;
    for (std::size_t state = 0; state < prior.size(); ++state) {
      if (prior[state] > 0) reading.boundary += posterior[state] * arrived[state] / prior[state];
    }
    reading.boundary = std::min(1.0, reading.boundary);
    if (levels == 0) break;
    reading.goals.push_back(likeliest(chain_->distribution(posterior, level)));
    reading.began.push_back(reading.boundary);
  }

  belief_ = std::move(posterior);
  symbol_ = symbol;
  chain_->advance(belief_, prior);
  reading.next = likeliest(chain_->distribution(prior, levels));
  return reading;
}

std::vector<double> Filter::goal_belief(const std::vector<double>& belief) const {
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
    for (const auto& next : routines[from].successors) {
      if (finest || !std::ranges::equal(prefix(from), prefix(next.to))) {
        entered[next.to] += finished * next.probability;
      }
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
