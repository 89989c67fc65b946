// Reads values off the chain's posterior, and times off a schedule of those values.
#include <algorithm>

#include "engine/episodes/model/model.h"
#include "engine/episodes/steps/step_encoder.h"
#include "engine/episodes/steps/times.h"

namespace stemdb::engine::episodes {
namespace {

using storage::Episode;

class StepModel final : public Model {
 public:
  StepModel(const Chain& chain, const Vocabulary& vocabulary)
      : chain_(chain), vocabulary_(vocabulary) {}

  Guessing infer_routines(const Trace& trace, std::span<const Time> probes) override {
    auto path = likeliest_states(chain_, trace);
    for (auto& state : path) state = chain_.routine_of(state);
    const Posterior posterior(chain_, trace.steps(), trace.symbol_runs());
    std::vector<double> trust;
    for (const Time probe : probes) {
      const std::size_t step = trace.step_at(probe);
      const auto& goals = chain_.script().routines[path[step]].goals;
      for (std::size_t level = 0; level < goals.size(); ++level) {
        trust.push_back(posterior.probability(step, level, goals[level]));
      }
    }
    return {path, trust};
  }

  void encode(const Trace& target, Episode& episode) override {
    {  // Frees the encoder's posterior before the schedule builds another.
      StepEncoder encoder(chain_, target);
      encoder.follow(episode.recipe);
      episode.mems = encoder.mems();
      episode.exact = encoder.is_exact();
    }
    if (const auto tolerance = episode.recipe.tolerance) {
      episode.anchors =
          schedule(episode, guess(episode.steps, episode.mems)).anchor(target.times, *tolerance);
    }
  }

  std::vector<BelievedStep> reconstruct(const Episode& episode, std::span<const Mem> assumptions,
                                        bool by_viterbi) override {
    Facts facts(chain_.script(), episode);
    if (!assumptions.empty()) {
      const Schedule unassumed = schedule(episode, guess(episode.steps, episode.mems));
      for (Mem mem : assumptions) {
        mem.first = unassumed.step_at(mem.from);
        mem.last = unassumed.step_at(std::max(mem.from, mem.to - Duration{1}));
        facts.assume(
            mem, mem.to >= episode.span.from && mem.from <= episode.span.to,
            [&](const Mem& other) { return other.first <= mem.last && mem.first <= other.last; });
      }
    }
    const auto guesses = guess(episode.steps, facts.mems(), by_viterbi);
    const Schedule times = schedule(episode, guesses);
    std::vector<BelievedStep> steps;
    for (std::size_t step = 0; step < episode.steps; ++step) {
      steps.push_back({times.times()[step], times.times()[step + 1], times.is_fixed(step)});
      for (std::size_t i = 0; i < chain_.variables(); ++i) {
        steps.back().variables.push_back(facts.inferred(i, guesses[step * chain_.variables() + i]));
      }
    }
    for (const Mem& mem : facts.mems()) {
      for (std::size_t step = mem.first; step <= mem.last; ++step) {
        steps[step].variables[mem.variable] = facts.stated(mem);
      }
    }
    return steps;
  }

 private:
  // By step, then variable.
  [[nodiscard]] std::vector<Guess> guess(std::size_t steps, std::span<const Mem> mems,
                                         bool by_viterbi = false) const {
    const Posterior posterior(chain_, steps, mems);
    const auto path = by_viterbi ? viterbi(chain_, steps, mems) : std::vector<std::uint32_t>{};
    std::vector<Guess> guesses;
    std::vector<double> certain(chain_.states());
    for (std::size_t step = 0; step < steps; ++step) {
      for (std::size_t variable = 0; variable < chain_.variables(); ++variable) {
        if (!by_viterbi || posterior.is_known(step, variable)) {
          guesses.push_back(posterior.best(step, variable));
          continue;
        }
        certain[path[step]] = 1;
        const ValueId value = likeliest(chain_.distribution(certain, variable)).value;
        certain[path[step]] = 0;
        guesses.push_back({value, posterior.probability(step, variable, value)});
      }
    }
    return guesses;
  }

  [[nodiscard]] Schedule schedule(const Episode& episode, const std::vector<Guess>& guesses) const {
    std::vector<storage::Timing> timings;
    std::vector<ValueId> values(chain_.variables());
    for (std::size_t cell = 0; cell < guesses.size(); cell += values.size()) {
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = guesses[cell + i].value;
      const std::size_t routine = vocabulary_.routine(values.data());
      timings.push_back(timing_of(chain_.script(), routine, values.back()));
    }
    return {std::move(timings), episode};
  }

  const Chain& chain_;
  const Vocabulary& vocabulary_;
};

}  // namespace

std::unique_ptr<Model> make_step_model(const Chain& chain, const Vocabulary& vocabulary) {
  return std::make_unique<StepModel>(chain, vocabulary);
}

}  // namespace stemdb::engine::episodes
