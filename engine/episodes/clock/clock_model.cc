// Reads a day's posterior slice by slice, and makes a step of each stretch without a change.
#include <algorithm>
#include <cmath>
#include <set>

#include "engine/episodes/clock/day.h"
#include "engine/episodes/clock/day_posterior.h"
#include "engine/episodes/model/model.h"

namespace stemdb::engine::episodes {
namespace {

// Tempers the belief in a guessed goal. `stemdb_episodes_bench validate` judges a change.
constexpr double guess_power = 0.8;

// Lengthens `step` by `next` if they say the same. Probabilities become means over time.
bool absorb(BelievedStep& step, const BelievedStep& next) {
  const auto same = [](const Belief& left, const Belief& right) {
    return left.code == right.code && left.source == right.source;
  };
  if (!std::ranges::equal(step.variables, next.variables, same)) return false;
  const double share = seconds(next.to - next.from) / seconds(next.to - step.from);
  for (std::size_t i = 0; i < step.variables.size(); ++i) {
    double& probability = step.variables[i].probability;
    probability += share * (next.variables[i].probability - probability);
  }
  step.to = next.to;
  return true;
}

class ClockModel final : public Model {
 public:
  ClockModel(const Script& script, const query::ZoneRules& zone) : script_(script), clock_(zone) {}

  Guessing infer_routines(const Trace& trace, std::span<const Time> probes) override {
    const Day day(script_, trace.actor, trace.span(), clock_);
    const DayPosterior posterior(day, trace);
    std::vector<std::uint32_t> routines(trace.steps());
    for (std::size_t step = 0; step < trace.steps(); ++step) {
      routines[step] = posterior.likeliest_activity(trace.times[step], trace.times[step + 1]);
    }
    std::vector<double> trust;
    std::vector<double> goals;
    for (const Time probe : probes) {
      const auto& cuts = posterior.cuts();
      const double* sure =
          posterior.belief(std::ranges::upper_bound(cuts, probe) - cuts.begin() - 1);
      std::vector<double> belief(sure, sure + script_.activities());
      for (double& share : belief) share = std::pow(share, guess_power);
      normalise(belief);
      for (std::size_t level = 0; level < script_.levels(); ++level) {
        day.distribution(belief.data(), level, goals);
        trust.push_back(goals[script_.routines[routines[trace.step_at(probe)]].goals[level]]);
      }
    }
    return {routines, trust};
  }

  void encode(const Trace& target, storage::Episode& episode) override {
    const Day day(script_, episode.actor, episode.span, clock_);
    episode.mems = describe_day(day, target, episode.recipe);
  }

  std::vector<BelievedStep> reconstruct(const storage::Episode& episode,
                                        std::span<const Mem> assumptions, bool viterbi) override {
    const Day day(script_, episode.actor, episode.span, clock_);
    Facts facts(script_, episode);
    for (Mem mem : assumptions) {
      if (mem.to == mem.from) mem.to += std::chrono::seconds{1};
      mem.from = std::max(mem.from, episode.span.from);
      mem.to = std::min(mem.to, episode.span.to);
      facts.assume(mem, mem.from < mem.to,
                   [&](const Mem& other) { return other.from < mem.to && mem.from < other.to; });
    }
    std::set<Time> timed{episode.span.from};
    for (const Mem& mem : episode.mems) timed.insert({mem.from, mem.to});
    // Mems that take no time lie in no slice. Each step of theirs precedes the slice of its time.
    std::map<std::uint32_t, std::vector<const Mem*>> instants;
    for (const Mem& mem : facts.mems()) {
      if (mem.from == mem.to) instants[mem.first].push_back(&mem);
    }

    const DayPosterior posterior(day, episode.span, facts.mems());
    const auto path = viterbi ? posterior.viterbi() : std::vector<std::uint32_t>{};
    std::vector<BelievedStep> steps;
    auto instant = instants.begin();
    const auto add_instants = [&](Time time, const std::vector<Belief>& around) {
      for (; instant != instants.end() && instant->second.front()->from == time; ++instant) {
        steps.push_back({time, time, true, around});
        for (Belief& belief : steps.back().variables) belief.source = Recalled::Source::inferred;
        for (const Mem* mem : instant->second) {
          steps.back().variables[mem->variable] = facts.stated(*mem);
        }
      }
    };
    std::vector<double> distribution;
    for (std::size_t slice = 0; slice < posterior.slices(); ++slice) {
      const Time from = posterior.cuts()[slice];
      BelievedStep step{from, posterior.cuts()[slice + 1], timed.contains(from)};
      for (std::size_t variable = 0; variable < script_.alphabets.size(); ++variable) {
        if (const Mem* mem = posterior.mem(slice, variable)) {
          step.variables.push_back(facts.stated(*mem));
          continue;
        }
        day.distribution(posterior.belief(slice), variable, distribution);
        const ValueId value =
            viterbi ? day.likeliest_value(path[slice], variable) : likeliest(distribution).value;
        step.variables.push_back(facts.inferred(variable, {value, distribution[value]}));
      }
      add_instants(from, step.variables);
      if (steps.empty() || step.timed || !absorb(steps.back(), step)) steps.push_back(step);
    }
    add_instants(episode.span.to, std::vector<Belief>(steps.back().variables));
    return steps;
  }

 private:
  const Script& script_;
  query::LocalClock clock_;
};

}  // namespace

std::unique_ptr<Model> make_clock_model(const Script& script, const query::ZoneRules& zone) {
  return std::make_unique<ClockModel>(script, zone);
}

}  // namespace stemdb::engine::episodes
