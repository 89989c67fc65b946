// Inference against the enumeration of every state sequence, on small random models.
#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "engine/episodes/steps/posterior.h"
#include "tests/support/scratch.h"

namespace stemdb::engine::episodes {
namespace {

constexpr std::size_t steps = 5;
constexpr std::size_t symbols = 3;

std::vector<double> random_shares(std::size_t count, std::mt19937_64& random) {
  std::vector<double> shares(count);
  for (double& share : shares) share = std::pow(1 + random() % 30, 2);
  normalise(shares);
  return shares;
}

Script random_script(std::size_t levels, std::mt19937_64& random) {
  Script script{.alphabets = std::vector(levels + 1, std::vector<LabelCode>{no_label, 1, 2})};
  const std::size_t paths = levels == 0 ? 1 : 3;
  for (const double start : random_shares(paths, random)) {
    const std::size_t states = 1 + random() % 2 + (levels == 0 ? 2 : 0);
    storage::Routine routine{.symbols = {1, 2}, .start = start};
    while (routine.goals.size() < levels) routine.goals.push_back(1 + random() % 2);
    auto& [entry, moves, finish, emissions] = routine.automaton;
    entry = random_shares(states, random);
    for (std::size_t state = 0; state < states; ++state) {
      const auto ways = random_shares(states + 1, random);
      moves.insert(moves.end(), ways.begin(), ways.end() - 1);
      finish.push_back(ways.back());
      for (const double share : random_shares(2, random)) emissions.push_back(share);
    }
    for (const double share : random_shares(paths, random)) {
      routine.successors.push_back({static_cast<std::uint32_t>(routine.successors.size()), share});
    }
    script.routines.push_back(routine);
  }
  return script;
}

// The model as its definition states it, with nothing taken from Chain.
class Enumeration {
 public:
  Enumeration(const Script& script, const std::vector<Mem>& mems) : script_(script) {
    for (std::size_t path = 0; path < script.routines.size(); ++path) {
      for (std::size_t i = 0; i < script.routines[path].automaton.entry.size(); ++i) {
        states_.push_back({&script.routines[path], path, i});
      }
    }
    for (const Mem& mem : mems) {
      for (std::size_t step = mem.first; step <= mem.last; ++step)
        known_[{step, mem.variable}] = mem.value;
    }
    std::vector<std::uint32_t> sequence;
    extend(sequence);
  }

  double weight(const std::vector<std::uint32_t>& sequence) const {
    const State& first = states_[sequence[0]];
    double product = smooth(first.routine->start * first.routine->automaton.entry[first.position]);
    for (std::size_t step = 1; step < steps; ++step) {
      product *= transition(states_[sequence[step - 1]], states_[sequence[step]]);
    }
    for (const auto& [cell, value] : known_) {
      product *= likelihood(states_[sequence[cell.first]], cell.second, value);
    }
    return product;
  }

  double total = 0;
  double best = 0;
  std::map<std::tuple<std::size_t, std::size_t, ValueId>, double>
      joint;  // By step, variable, value.

 private:
  struct State {
    const storage::Routine* routine;
    std::size_t path;
    std::size_t position;
  };

  double smooth(double learned) const {
    return (1 - script_.jump) * learned + script_.jump / states_.size();
  }

  double transition(const State& from, const State& to) const {
    const auto& own = from.routine->automaton;
    double learned = own.finish[from.position] * from.routine->successors[to.path].probability *
                     to.routine->automaton.entry[to.position];
    if (from.path == to.path) learned += own.moves[from.position * own.entry.size() + to.position];
    return smooth(learned);
  }

  double likelihood(const State& state, std::size_t variable, ValueId value) const {
    if (variable < script_.levels()) return state.routine->goals[variable] == value ? 1 : 0;
    const auto& emissions = state.routine->automaton.emissions;
    const double learned = value == 0 ? 0 : emissions[state.position * 2 + value - 1];
    return (1 - script_.noise) * learned + script_.noise / symbols;
  }

  void extend(std::vector<std::uint32_t>& sequence) {
    if (sequence.size() == steps) return count(sequence);
    for (std::uint32_t state = 0; state < states_.size(); ++state) {
      sequence.push_back(state);
      extend(sequence);
      sequence.pop_back();
    }
  }

  void count(const std::vector<std::uint32_t>& sequence) {
    const double product = weight(sequence);
    if (product == 0) return;
    total += product;
    best = std::max(best, product);
    for (std::size_t step = 0; step < steps; ++step) {
      for (std::size_t variable = 0; variable <= script_.levels(); ++variable) {
        const auto known = known_.find({step, variable});
        for (ValueId value = 0; value < symbols; ++value) {
          joint[{step, variable, value}] +=
              product * (known == known_.end()
                             ? likelihood(states_[sequence[step]], variable, value)
                             : known->second == value);
        }
      }
    }
  }

  const Script& script_;
  std::vector<State> states_;
  std::map<std::pair<std::size_t, std::size_t>, ValueId> known_;
};

// Runs of some state sequence that the script allows.
std::vector<Mem> random_mems(const Script& script, std::mt19937_64& random) {
  Trace trace{.variables = script.alphabets.size(), .times = std::vector<Time>(steps + 1)};
  for (std::size_t step = 0; step < steps; ++step) {
    const auto& goals = script.routines[random() % script.routines.size()].goals;
    trace.values.insert(trace.values.end(), goals.begin(), goals.end());
    trace.values.push_back(random() % symbols);
  }
  trace.codes.assign(trace.values.begin(), trace.values.end());
  std::vector<Mem> mems;
  for (const Mem& run : trace.runs()) {
    if (random() % 3 == 0) mems.push_back(run);
  }
  return mems;
}

void compare(const Posterior& posterior, const Enumeration& plain, double tolerance) {
  for (const auto& [cell, joint] : plain.joint) {
    const auto [step, variable, value] = cell;
    REQUIRE(std::abs(posterior.probability(step, variable, value) - joint / plain.total) <
            tolerance);
  }
}

TEST_CASE("inference equals enumeration with no, one, two and three goal levels") {
  for (unsigned seed = 0; seed < (testing::long_tests() ? 4000 : 80); ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const Script script = random_script(seed % 4, random);
    const Chain chain(script);
    const auto mems = random_mems(script, random);
    const Enumeration plain(script, mems);

    const Posterior posterior(chain, steps, mems);
    compare(posterior, plain, 1e-12);
    CHECK(posterior.log_likelihood() == doctest::Approx(std::log(plain.total)).epsilon(1e-12));
    CHECK(plain.weight(viterbi(chain, steps, mems)) / plain.best ==
          doctest::Approx(1).epsilon(1e-12));

    Posterior growing(chain, steps, {});
    for (const Mem& mem : mems) {
      growing.add(mem);
      growing.undo();
      growing.add(mem);
    }
    compare(growing, plain, 1e-5);
  }
}

}  // namespace
}  // namespace stemdb::engine::episodes
