// The one place that knows both models, and chooses between them.
#include "engine/episodes/script/memory.h"

#include <cmath>

#include "engine/episodes/habits/judge.h"
#include "engine/episodes/script/calibration.h"
#include "engine/episodes/steps/filter.h"
#include "engine/episodes/steps/stream.h"

namespace stemdb::engine::episodes {
namespace {

bool leaves_any_to_infer(const storage::Episode& episode, std::size_t variables) {
  std::size_t cells = 0;
  for (const Mem& mem : episode.mems) cells += mem.last - mem.first + 1;
  return cells < episode.steps * variables;
}

void fill_goals(const Script& script, const std::vector<std::uint32_t>& routines, Trace& trace) {
  for (std::size_t step = 0; step < trace.steps(); ++step) {
    const auto& goals = script.routines[routines[step]].goals;
    for (std::size_t level = 0; level < goals.size(); ++level) {
      trace.values[step * trace.variables + level] = goals[level];
      trace.codes[step * trace.variables + level] = script.alphabets[level][goals[level]];
    }
  }
}

}  // namespace

struct Memory::Stream {
  explicit Stream(const Script& learned) : script(as_stream(learned)), chain(script) {}

  Script script;
  Chain chain;
};

Memory::Memory(Script script, const query::ZoneRules& zone)
    : script_(std::move(script)),
      vocabulary_(script_),
      chain_(script_),
      local_clock_(zone),
      steps_(make_step_model(chain_, vocabulary_)),
      clock_(script_.timetables.empty() ? nullptr : make_clock_model(script_, zone)) {}

Memory::~Memory() = default;

void Memory::learn_habits(std::vector<Trace> traces) {
  const bool has_clock = !script_.routines.front().hours.empty();
  episodes::learn_habits(script_, traces, has_clock ? &local_clock_ : nullptr);
}

void Memory::judge(Trace trace, storage::Episode& episode) {
  vocabulary_.translate(trace);
  episodes::judge(trace, symbol_costs(chain_, trace), model_of(script_.habits, trace.actor),
                  script_.habits.front(), local_clock_, episode);
}

std::vector<std::size_t> Memory::goal_starts(Trace trace) {
  if (!stream_) stream_ = std::make_unique<Stream>(script_);
  vocabulary_.translate(trace);
  return infer_goal_starts(stream_->chain, trace);
}

storage::Episode Memory::encode(Trace trace, const Recipe& recipe, bool continuous) {
  // The clock infers the goals wherever it applies. It keeps the episode too, unless the recipe
  // speaks of steps, which it does not recall. The episode records that choice.
  const bool clock_applies = clock_ && continuous && trace.times.front() < trace.times.back();
  const bool needs_steps =
      recipe.exact || recipe.tolerance || recipe.rule != Recipe::Rule::describe;
  storage::Episode episode{.script = script_.version,
                           .actor = trace.actor,
                           .span = trace.span(),
                           .steps = static_cast<std::uint32_t>(trace.steps()),
                           .recipe = recipe,
                           .by_clock = clock_applies && !needs_steps,
                           .guessed_goals = trace.levels() > 0 && !trace.has_goals()};
  if (trace.is_silent()) {
    episode.by_clock = episode.guessed_goals = false;
    episode.exact = true;
    return episode;
  }
  chain_.check_length(trace.steps());  // The limit holds whichever model keeps the episode.
  vocabulary_.translate(trace);
  if (episode.guessed_goals) {
    const Guessing guessing = model(clock_applies).infer_routines(trace, trust_times(episode.span));
    fill_goals(script_, guessing.routines, trace);
    for (const double trust : guessing.trust) {
      episode.trust.push_back(std::max(1L, std::lround(trust * storage::full_trust)));
    }
  }
  Model& keeper = model(episode.by_clock);
  keeper.encode(trace, episode);
  if (leaves_any_to_infer(episode, trace.variables)) {
    episode.boldness =
        fit_boldness(keeper.reconstruct(episode, {}, false), trace, episode.by_clock);
  }
  return episode;
}

std::vector<BelievedStep> Memory::reconstruct(const storage::Episode& episode,
                                              std::vector<Mem> assumptions, bool viterbi) {
  if (episode.is_silent()) {
    require(assumptions.empty(), "nothing can be assumed of a day without events");
    const Belief nothing{no_label, 1, Recalled::Source::remembered};
    return {{episode.span.from, episode.span.to, true, std::vector(chain_.variables(), nothing)}};
  }
  for (Mem& mem : assumptions) mem.value = vocabulary_.value(mem.variable, mem.code);
  auto recalled = model(episode.by_clock).reconstruct(episode, assumptions, viterbi);
  if (assumptions.empty() && !viterbi) apply_boldness(episode, recalled);
  apply_trust(episode, recalled);
  return recalled;
}

}  // namespace stemdb::engine::episodes
