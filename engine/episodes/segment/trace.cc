// Runs of a trace, and the lookups from label codes to a script's values.
#include "engine/episodes/segment/trace.h"

#include <algorithm>

namespace stemdb::engine::episodes {

bool Trace::has_goals() const {
  for (std::size_t step = 0; step < steps(); ++step) {
    for (std::size_t level = 0; level < levels(); ++level) {
      if (code(step, level) != no_label) return true;
    }
  }
  return false;
}

Trace Trace::part(std::size_t first, std::size_t end) const {
  return {.variables = variables,
          .actor = actor,
          .codes = {codes.begin() + first * variables, codes.begin() + end * variables},
          .times = {times.begin() + first, times.begin() + end + 1}};
}

Mem Trace::mem(std::size_t variable, std::size_t first, std::size_t last) const {
  const LabelCode label = code(first, variable);
  return {.variable = static_cast<std::uint8_t>(variable),
          .value = value(first, variable),
          .first = static_cast<std::uint32_t>(first),
          .last = static_cast<std::uint32_t>(last),
          .code = label,
          .from = times[first],
          .to = times[last + 1],
          .whole = (first == 0 || code(first - 1, variable) != label) &&
                   (last + 1 == steps() || code(last + 1, variable) != label)};
}

std::vector<Mem> Trace::runs() const {
  std::vector<Mem> found;
  for (std::size_t variable = 0; variable < variables; ++variable) {
    std::size_t first = 0;
    for (std::size_t step = 1; step <= steps(); ++step) {
      if (step == steps() || code(step, variable) != code(first, variable) ||
          value(step, variable) != value(first, variable)) {
        found.push_back(mem(variable, first, step - 1));
        first = step;
      }
    }
  }
  return found;
}

std::vector<Mem> Trace::symbol_runs() const {
  std::vector<Mem> found = runs();
  std::erase_if(found, [&](const Mem& run) { return run.variable != levels(); });
  return found;
}

Vocabulary::Vocabulary(const Script& script) : values_(script.alphabets.size()) {
  for (std::size_t variable = 0; variable < values_.size(); ++variable) {
    const auto& alphabet = script.alphabets[variable];
    for (std::size_t id = 1; id < alphabet.size(); ++id) {
      values_[variable].emplace(alphabet[id], static_cast<ValueId>(id));
    }
  }
  for (std::size_t index = 0; index < script.routines.size(); ++index) {
    routines_.emplace(script.routines[index].goals, index);
  }
}

ValueId Vocabulary::value(std::size_t variable, LabelCode code) const {
  const auto found = values_[variable].find(code);
  return found == values_[variable].end() ? unseen_value : found->second;
}

std::size_t Vocabulary::routine(const ValueId* values) const {
  const auto found = routines_.find({values, values + values_.size() - 1});
  return found == routines_.end() ? 0 : found->second;
}

void Vocabulary::translate(Trace& trace) const {
  trace.values.resize(trace.codes.size());
  for (std::size_t step = 0; step < trace.steps(); ++step) {
    ValueId* values = &trace.values[step * trace.variables];
    for (std::size_t variable = 0; variable < trace.variables; ++variable) {
      values[variable] = value(variable, trace.code(step, variable));
    }
    if (routine(values) == 0) std::fill_n(values, trace.levels(), unseen_value);
  }
}

std::vector<std::vector<const Trace*>> regulars_of(const std::vector<Trace>& traces) {
  constexpr std::size_t least_episodes = 3;
  constexpr std::size_t most_actors = 64;
  std::map<LabelCode, std::vector<const Trace*>> by_actor;
  for (const Trace& trace : traces) by_actor[trace.actor].push_back(&trace);
  std::vector<std::vector<const Trace*>> regulars;
  for (auto& [actor, own] : by_actor) {
    if (by_actor.size() > 1 && own.size() >= least_episodes) regulars.push_back(std::move(own));
  }
  std::ranges::stable_sort(regulars, std::greater{}, [](const auto& own) { return own.size(); });
  regulars.resize(std::min(regulars.size(), most_actors));
  return regulars;
}

std::optional<std::size_t> find_symbol(const storage::Routine& routine, ValueId symbol) {
  const auto found = std::lower_bound(routine.symbols.begin(), routine.symbols.end(), symbol);
  if (found == routine.symbols.end() || *found != symbol) return std::nullopt;
  return found - routine.symbols.begin();
}

}  // namespace stemdb::engine::episodes
