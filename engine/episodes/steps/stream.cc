#include "engine/episodes/steps/stream.h"

#include "engine/episodes/steps/times.h"

namespace stemdb::engine::episodes {
namespace {

double probability_of(const std::vector<storage::Successor>& successors, std::size_t routine) {
  const auto found = std::ranges::find(successors, routine, &storage::Successor::to);
  return found == successors.end() ? 0 : found->probability;
}

// Whether the end of an episode is the likeliest way from one state to the other.
bool ends_between(const Chain& chain, std::size_t from, std::size_t to) {
  const Script& script = chain.script();
  const std::size_t before = chain.routine_of(from);
  const std::size_t after = chain.routine_of(to);
  const storage::Routine& routine = script.routines[before];
  const std::size_t position = from - chain.first_state(before);
  const std::size_t next = to - chain.first_state(after);
  const double changed =
      routine.automaton.finish[position] * script.routines[after].automaton.entry[next];
  double any = changed * probability_of(routine.successors, after) + script.jump / chain.states();
  if (before == after)
    any += routine.automaton.moves[position * routine.automaton.entry.size() + next];
  return changed * probability_of(routine.sequels, after) > any / 2;
}

}  // namespace

Script as_stream(Script script) {
  for (storage::Routine& routine : script.routines) {
    if (routine.sequels.empty()) continue;
    std::map<std::uint32_t, double> all;
    double within = 1;
    for (const auto& [to, probability] : routine.sequels) {
      all[to] += probability;
      within -= probability;
    }
    for (const auto& [to, probability] : routine.successors) {
      all[to] += std::max(0.0, within) * probability;
    }
    routine.successors.clear();
    for (const auto& [to, probability] : all) routine.successors.push_back({to, probability});
  }
  return script;
}

std::vector<std::size_t> infer_goal_starts(const Chain& chain, const Trace& trace) {
  const std::vector<std::uint32_t> path = likeliest_states(chain, trace);
  std::vector<std::size_t> starts;
  for (std::size_t step = 1; step < path.size(); ++step) {
    if (ends_between(chain, path[step - 1], path[step])) starts.push_back(step);
  }
  return starts;
}

}  // namespace stemdb::engine::episodes
