// The one place that knows both models, and chooses between them.
#include "engine/episodes/script/memory.h"

namespace stemdb::engine::episodes {
namespace {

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

Memory::Memory(Script script, const query::ZoneRules& zone)
    : script_(std::move(script)),
      vocabulary_(script_),
      steps_(make_step_model(script_, vocabulary_)),
      clock_(script_.timetables.empty() ? nullptr : make_clock_model(script_, vocabulary_, zone)) {}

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
  vocabulary_.translate(trace);
  if (episode.guessed_goals) fill_goals(script_, model(clock_applies).infer_routines(trace), trace);
  double nats = steps_->surprise(trace, episode.guessed_goals);
  if (clock_) nats += clock_->surprise(trace, episode.guessed_goals);
  episode.surprise = nats / trace.steps();
  model(episode.by_clock).encode(trace, episode);
  return episode;
}

std::vector<BelievedStep> Memory::reconstruct(const storage::Episode& episode,
                                              std::vector<Mem> assumptions, bool viterbi) {
  for (Mem& mem : assumptions) mem.value = vocabulary_.value(mem.variable, mem.code);
  return model(episode.by_clock).reconstruct(episode, assumptions, viterbi);
}

}  // namespace stemdb::engine::episodes
