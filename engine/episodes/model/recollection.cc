// Reads values, sources and times off a posterior.
#include "engine/episodes/model/recollection.h"

#include <algorithm>
#include <set>

#include "engine/episodes/clock/day_posterior.h"
#include "engine/episodes/steps/posterior.h"

namespace stemdb::engine::episodes {
namespace {

using Source = Recalled::Source;
using storage::Episode;

// An episode's mems, after those that are only supposed: where both speak, the real one counts.
class Facts {
 public:
  Facts(const Memory& memory, const Episode& episode)
      : memory_(memory), episode_(episode), mems_(episode.mems) {}

  // `mem` gives the supposition's steps and times.
  void suppose(const Supposition& supposition, Mem mem) {
    mem.variable = supposition.variable;
    mem.code = supposition.code;
    mem.value = memory_.vocabulary().value(mem.variable, mem.code);
    for (const Mem& other : mems_) {
      const bool overlaps = episode_.by_clock ? other.from < mem.to && mem.from < other.to
                                              : other.first <= mem.last && mem.first <= other.last;
      if (overlaps && other.variable == mem.variable && other.code != mem.code) {
        refuse("an assumption contradicts a mem or another assumption");
      }
    }
    mems_.insert(mems_.begin(), mem);
    ++supposed_;
  }

  [[nodiscard]] const std::vector<Mem>& mems() const { return mems_; }

  // `mem` is one of mems().
  [[nodiscard]] Belief stated(const Mem& mem) const {
    if (&mem < mems_.data() + supposed_) return {mem.code, 1, Source::assumed};
    const bool guessed = episode_.guessed_goals && mem.variable < memory_.script().levels();
    return {mem.code, 1, guessed ? Source::guessed : Source::remembered};
  }

  [[nodiscard]] Belief inferred(std::size_t variable, Guess guess) const {
    return {memory_.script().alphabets[variable][guess.value], guess.probability, Source::inferred};
  }

 private:
  const Memory& memory_;
  const Episode& episode_;
  std::vector<Mem> mems_;
  std::size_t supposed_ = 0;
};

[[noreturn]] void refuse_outside() { refuse("an assumption lies outside the episode"); }

// By step, then variable.
std::vector<Guess> guess_steps(const Chain& chain, std::size_t steps, std::span<const Mem> mems,
                               bool likeliest_course) {
  const Posterior posterior(chain, steps, mems);
  const auto course = likeliest_course ? viterbi(chain, steps, mems) : std::vector<std::uint32_t>{};
  std::vector<Guess> guesses;
  std::vector<double> certain(chain.states());
  for (std::size_t step = 0; step < steps; ++step) {
    for (std::size_t variable = 0; variable < chain.variables(); ++variable) {
      if (!likeliest_course || posterior.is_known(step, variable)) {
        guesses.push_back(posterior.best(step, variable));
        continue;
      }
      certain[course[step]] = 1;
      const ValueId value = likeliest(chain.distribution(certain, variable)).value;
      certain[course[step]] = 0;
      guesses.push_back({value, posterior.probability(step, variable, value)});
    }
  }
  return guesses;
}

Schedule schedule(const Memory& memory, const Episode& episode, const std::vector<Guess>& guesses) {
  std::vector<storage::Timing> timings;
  std::vector<ValueId> values(memory.chain().variables());
  for (std::size_t cell = 0; cell < guesses.size(); cell += values.size()) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = guesses[cell + i].value;
    timings.push_back(
        timing_of(memory.script(), memory.vocabulary().routine(values.data()), values.back()));
  }
  return {std::move(timings), episode};
}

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

}  // namespace

Schedule schedule_steps(const Memory& memory, const Episode& episode) {
  return schedule(memory, episode, guess_steps(memory.chain(), episode.steps, episode.mems, false));
}

std::vector<BelievedStep> recall_steps(const Memory& memory, const Episode& episode,
                                       std::span<const Supposition> suppositions,
                                       bool likeliest_course) {
  Facts facts(memory, episode);
  if (!suppositions.empty()) {
    const auto times = schedule_steps(memory, episode).times();
    const auto step_at = [&](Time time) -> std::uint32_t {
      return std::upper_bound(times.begin() + 1, times.end() - 1, time) - times.begin() - 1;
    };
    for (const Supposition& supposition : suppositions) {
      const auto [from, to] = supposition.during;
      if (to < episode.span.from || from > episode.span.to) refuse_outside();
      facts.suppose(supposition,
                    {.first = step_at(from), .last = step_at(std::max(from, to - Duration{1}))});
    }
  }
  const std::size_t variables = memory.chain().variables();
  const auto guesses = guess_steps(memory.chain(), episode.steps, facts.mems(), likeliest_course);
  const Schedule times = schedule(memory, episode, guesses);
  std::vector<BelievedStep> steps;
  for (std::size_t step = 0; step < episode.steps; ++step) {
    steps.push_back({times.times()[step], times.times()[step + 1], times.is_fixed(step)});
    for (std::size_t i = 0; i < variables; ++i) {
      steps.back().variables.push_back(facts.inferred(i, guesses[step * variables + i]));
    }
  }
  for (const Mem& mem : facts.mems()) {
    for (std::size_t step = mem.first; step <= mem.last; ++step) {
      steps[step].variables[mem.variable] = facts.stated(mem);
    }
  }
  return steps;
}

std::vector<BelievedStep> recall_day(const Memory& memory, const Day& day, const Episode& episode,
                                     std::span<const Supposition> suppositions,
                                     bool likeliest_course) {
  Facts facts(memory, episode);
  for (const Supposition& supposition : suppositions) {
    const auto [from, to] = supposition.during;
    const Mem when{.from = std::max(from, episode.span.from),
                   .to = std::min(to == from ? to + std::chrono::seconds{1} : to, episode.span.to)};
    if (when.from >= when.to) refuse_outside();
    facts.suppose(supposition, when);
  }
  std::set<Time> timed{episode.span.from};
  for (const Mem& mem : episode.mems) timed.insert({mem.from, mem.to});
  // Mems that take no time lie in no slice. Each step of theirs goes before the slice of its time.
  std::map<std::uint32_t, std::vector<const Mem*>> instants;
  for (const Mem& mem : facts.mems()) {
    if (mem.from == mem.to) instants[mem.first].push_back(&mem);
  }

  const std::size_t variables = memory.chain().variables();
  const DayPosterior posterior(day, episode.span, facts.mems());
  const auto course = likeliest_course ? posterior.likeliest_course() : std::vector<ValueId>{};
  std::vector<BelievedStep> steps;
  auto instant = instants.begin();
  const auto add_instants = [&](Time time, const std::vector<Belief>& around) {
    for (; instant != instants.end() && instant->second.front()->from == time; ++instant) {
      steps.push_back({time, time, true, around});
      for (Belief& belief : steps.back().variables) belief.source = Source::inferred;
      for (const Mem* mem : instant->second) {
        steps.back().variables[mem->variable] = facts.stated(*mem);
      }
    }
  };
  std::vector<double> distribution;
  for (std::size_t slice = 0; slice < posterior.slices(); ++slice) {
    const Time from = posterior.cuts()[slice];
    BelievedStep step{from, posterior.cuts()[slice + 1], timed.contains(from)};
    for (std::size_t variable = 0; variable < variables; ++variable) {
      if (const Mem* mem = posterior.mem(slice, variable)) {
        step.variables.push_back(facts.stated(*mem));
        continue;
      }
      posterior.distribution(slice, variable, distribution);
      const ValueId value =
          likeliest_course ? course[slice * variables + variable] : likeliest(distribution).value;
      step.variables.push_back(facts.inferred(variable, {value, distribution[value]}));
    }
    add_instants(from, step.variables);
    if (steps.empty() || step.timed || !absorb(steps.back(), step)) steps.push_back(step);
  }
  add_instants(episode.span.to, std::vector<Belief>(steps.back().variables));
  return steps;
}

}  // namespace stemdb::engine::episodes
