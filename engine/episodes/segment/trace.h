// An episode as a sequence of steps, and its translation into a script's values.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "engine/values/refusal.h"
#include "storage/derived/episode_records.h"

namespace stemdb::engine::episodes {

using storage::LabelCode;
using storage::Mem;
using storage::no_label;
using storage::Script;
using storage::unseen_value;
using storage::ValueId;

inline double seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

/// For the caller's arguments.
template <class... Args>
void require(bool valid, fmt::format_string<Args...> rule, Args&&... args) {
  if (!valid) refuse(rule, std::forward<Args>(args)...);
}

/// Steps follow each other without holes. Each has a label, or none, for every variable.
struct Trace {
  struct Day {
    Interval span{};    ///< From its midnight to the next.
    Interval logged{};  ///< The part in which the lack of an event means that nothing happened.
  };

  std::size_t variables = 1;
  LabelCode actor = no_label;
  std::vector<LabelCode> codes{};  ///< By step, then variable.
  std::vector<ValueId> values{};   ///< Likewise. Filled by Vocabulary::translate.
  std::vector<Time> times{};       ///< Each step's start, and then the end of the last.
  std::vector<bool> repeats{};     ///< Whether the step starts a new instance of its goal.
  std::vector<EventId> origins{};  ///< The event that starts the step, or 0.
  std::optional<Day> day{};
  bool merges = true;    ///< As the layout says.
  bool is_whole = true;  ///< False for late events of an episode whose other events are gone.
  bool is_open = false;  ///< No event says when its last step ends.

  [[nodiscard]] std::size_t steps() const { return codes.size() / variables; }
  [[nodiscard]] std::size_t levels() const { return variables - 1; }
  [[nodiscard]] LabelCode code(std::size_t step, std::size_t variable) const {
    return codes[step * variables + variable];
  }
  [[nodiscard]] ValueId value(std::size_t step, std::size_t variable) const {
    return values[step * variables + variable];
  }
  [[nodiscard]] ValueId symbol(std::size_t step) const { return value(step, levels()); }
  [[nodiscard]] double duration(std::size_t step) const {
    return seconds(times[step + 1] - times[step]);
  }
  [[nodiscard]] Interval span() const { return {times.front(), times.back()}; }
  [[nodiscard]] std::size_t step_at(Time time) const {
    return std::upper_bound(times.begin() + 1, times.end() - 1, time) - times.begin() - 1;
  }
  [[nodiscard]] bool has_goals() const;
  /// Whether a symbol starts with the step, which is then no pause and not just a change of goal.
  [[nodiscard]] bool starts_symbol(std::size_t step) const {
    const LabelCode own = code(step, levels());
    return own != no_label && (step == 0 || !merges || own != code(step - 1, levels()));
  }
  /// Whether it is a day that no event reaches.
  [[nodiscard]] bool is_silent() const {
    return steps() == 1 && code(0, levels()) == no_label && !has_goals();
  }
  /// The codes and times of the steps from `first` up to, but without, `end`.
  [[nodiscard]] Trace part(std::size_t first, std::size_t end) const;

  /// The mem that states `variable` on steps first..last, where it must be constant.
  [[nodiscard]] Mem mem(std::size_t variable, std::size_t first, std::size_t last) const;
  /// Every longest run of one label and value, by variable and then by step.
  [[nodiscard]] std::vector<Mem> runs() const;
  [[nodiscard]] std::vector<Mem> symbol_runs() const;
};

/// Looks up a script's values and routines.
class Vocabulary {
 public:
  explicit Vocabulary(const Script& script);

  [[nodiscard]] ValueId value(std::size_t variable, LabelCode code) const;
  /// The routine of the goals that `values` starts with, or 0 if there is none.
  [[nodiscard]] std::size_t routine(const ValueId* values) const;
  [[nodiscard]] std::size_t routine(const Trace& trace, std::size_t step) const {
    return routine(&trace.values[step * trace.variables]);
  }
  /// What a timetable follows: the routine, or the symbol if there are no goals.
  [[nodiscard]] std::size_t activity(const Trace& trace, std::size_t step) const {
    return trace.levels() == 0 ? trace.symbol(step) : routine(trace, step);
  }
  /// A goal path that is new as a whole is unseen at every level.
  void translate(Trace& trace) const;

 private:
  std::vector<std::unordered_map<LabelCode, ValueId>> values_;
  std::map<std::vector<ValueId>, std::size_t> routines_;
};

/// The traces of each actor who has enough for a model of their own, those with most first. None
/// if there is only one actor.
std::vector<std::vector<const Trace*>> regulars_of(const std::vector<Trace>& traces);

/// Of models whose first serves everybody, the actor's own or else that one.
template <class Model>
const Model& model_of(const std::vector<Model>& models, LabelCode actor) {
  const auto own = std::ranges::find(models.begin() + 1, models.end(), actor, &Model::actor);
  return own == models.end() ? models.front() : *own;
}

/// Where `symbol` stands among the routine's own.
std::optional<std::size_t> find_symbol(const storage::Routine& routine, ValueId symbol);

}  // namespace stemdb::engine::episodes
