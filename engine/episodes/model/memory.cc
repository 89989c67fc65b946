// Encoding an episode, by its steps or by the clock.
#include "engine/episodes/model/memory.h"

#include <algorithm>
#include <cmath>

#include "engine/episodes/clock/day_encoder.h"
#include "engine/episodes/clock/day_posterior.h"
#include "engine/episodes/clock/timetable.h"
#include "engine/episodes/model/recollection.h"
#include "engine/episodes/steps/step_encoder.h"

namespace stemdb::engine::episodes {
namespace {

// -ln P of the steps and their goals, in constant memory.
double information(const Chain& chain, const Trace& trace, bool with_goals) {
  std::vector<double> belief = chain.start();
  std::vector<double> next(belief.size());
  std::vector<ValueId> known(trace.variables, not_known);
  double nats = 0;
  for (std::size_t step = 0; step < trace.steps(); ++step) {
    for (auto variable = with_goals ? 0 : trace.levels(); variable < trace.variables; ++variable) {
      known[variable] = trace.value(step, variable);
    }
    chain.weigh(known.data(), belief);
    nats -= std::log(normalise(belief));
    chain.advance(belief, next);
    belief.swap(next);
  }
  return nats;
}

}  // namespace

Memory::Memory(Script script, const query::ZoneRules& zone)
    : script_(std::move(script)), chain_(script_), vocabulary_(script_), clock_(zone) {}

std::vector<std::uint32_t> Memory::guess_routines(const Trace& trace, bool timetabled) {
  std::vector<std::uint32_t> course;
  if (timetabled) {
    const Day day(script_, trace.actor, {trace.times.front(), trace.times.back()}, clock_);
    const DayPosterior posterior(day, trace);
    for (std::size_t step = 0; step < trace.steps(); ++step) {
      course.push_back(posterior.likeliest_activity(trace.times[step], trace.times[step + 1]));
    }
    return course;
  }
  std::vector<Mem> symbols = trace.runs();
  std::erase_if(symbols, [&](const Mem& run) { return run.variable != trace.levels(); });
  course = viterbi(chain_, trace.steps(), symbols, [&](std::size_t step, std::span<double> belief) {
    belief[0] = 0;  // The unseen path has no goals to offer.
    weigh_duration(chain_, trace.symbol(step), trace.duration(step), belief);
  });
  for (auto& state : course) state = chain_.routine_of(state);
  return course;
}

void Memory::guess_goals(Trace& trace, bool timetabled) {
  const auto routines = guess_routines(trace, timetabled);
  for (std::size_t step = 0; step < trace.steps(); ++step) {
    const auto& goals = script_.routines[routines[step]].goals;
    for (std::size_t level = 0; level < goals.size(); ++level) {
      trace.values[step * trace.variables + level] = goals[level];
      trace.codes[step * trace.variables + level] = script_.alphabets[level][goals[level]];
    }
  }
}

storage::Episode Memory::encode(Trace trace, const Recipe& recipe, bool continuous) {
  storage::Episode episode{.script = script_.version,
                           .actor = trace.actor,
                           .span = {trace.times.front(), trace.times.back()},
                           .steps = static_cast<std::uint32_t>(trace.steps()),
                           .recipe = recipe};
  chain_.check_length(trace.steps());
  vocabulary_.translate(trace);
  episode.guessed_goals = trace.levels() > 0 && !trace.has_goals();
  const bool timetabled =
      continuous && !script_.timetables.empty() && episode.span.from < episode.span.to;
  if (episode.guessed_goals) guess_goals(trace, timetabled);
  episode.surprise = (information(chain_, trace, !episode.guessed_goals) +
                      clock_surprise(script_, vocabulary_, trace, clock_)) /
                     trace.steps();

  episode.by_clock =
      timetabled && !recipe.exact && !recipe.tolerance && recipe.rule == Recipe::Rule::describe;
  if (episode.by_clock) {
    episode.mems = describe_day(Day(script_, trace.actor, episode.span, clock_), trace, recipe);
    return episode;
  }
  {
    StepEncoder encoder(chain_, trace);
    encoder.follow(recipe);
    episode.mems = encoder.mems();
    episode.exact = encoder.is_exact();
  }
  if (recipe.tolerance) {
    episode.anchors = schedule_steps(*this, episode).anchor(trace.times, *recipe.tolerance);
  }
  return episode;
}

std::vector<BelievedStep> Memory::recall(const storage::Episode& episode,
                                         std::span<const Supposition> suppositions,
                                         bool likeliest_course) {
  if (!episode.by_clock) return recall_steps(*this, episode, suppositions, likeliest_course);
  return recall_day(*this, Day(script_, episode.actor, episode.span, clock_), episode, suppositions,
                    likeliest_course);
}

double agreement(const std::vector<BelievedStep>& recalled, const Trace& truth) {
  const std::size_t first_variable = truth.has_goals() ? 0 : truth.levels();
  const auto agrees = [&](const BelievedStep& belief, std::size_t step) {
    for (std::size_t variable = first_variable; variable < truth.variables; ++variable) {
      if (belief.variables[variable].code != truth.code(step, variable)) return false;
    }
    return true;
  };
  const double total = seconds(truth.times.back() - truth.times.front());
  double right = 0;
  if (total == 0) {
    for (std::size_t step = 0; step < std::min(truth.steps(), recalled.size()); ++step) {
      right += agrees(recalled[step], step) ? 1 : 0;
    }
    return right / truth.steps();
  }
  for (std::size_t i = 0, step = 0; i < recalled.size() && step < truth.steps();) {
    const Time until = std::min(recalled[i].to, truth.times[step + 1]);
    if (agrees(recalled[i], step)) {
      right += std::max(0.0, seconds(until - std::max(recalled[i].from, truth.times[step])));
    }
    ++(recalled[i].to == until ? i : step);
  }
  return right / total;
}

}  // namespace stemdb::engine::episodes
