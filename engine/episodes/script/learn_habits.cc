// Learns each actor's habits, and weighs them and the timetable against the routines.
#include <utility>

#include "engine/episodes/clock/clock_filter.h"
#include "engine/episodes/habits/forecast.h"
#include "engine/episodes/script/memory.h"
#include "engine/episodes/steps/filter.h"
#include "engine/episodes/steps/times.h"

namespace stemdb::engine::episodes {
namespace {

constexpr std::size_t steps_for_trials = 3000;
constexpr int weighing_rounds = 50;

// Calls `visit(step)` once the filter has seen each symbol, as a watcher would.
void replay(const Trace& trace, query::LocalClock* clock, Filter& filter, const auto& visit) {
  Time since = trace.times.front();
  for (std::size_t step = 0; step < trace.steps(); ++step) {
    const bool starts = step == 0 || !trace.merges || trace.symbol(step) != trace.symbol(step - 1);
    if (starts) {
      const Time time = trace.times[step];
      filter.lasted(seconds(time - std::exchange(since, time)));
      filter.observe(trace.symbol(step),
                     clock == nullptr ? std::nullopt : std::optional{local_hour(*clock, time)});
    }
    visit(step, starts);
  }
}

// The weight of the routines in the mixture that best predicts the next symbol.
float weigh_routines(const Chain& chain, const Habits& habits, std::span<const Lesson> lessons,
                     query::LocalClock* clock) {
  const Script& script = chain.script();
  const Forecast forecast{script, habits};
  std::vector<std::pair<double, double>> cases;  // What routines and habits gave the truth.
  for (const Lesson& lesson : lessons) {
    std::map<std::size_t, std::pair<ValueId, double>> by_habit;
    for_each_change(*lesson.trace, clock, [&](const Change& change) {
      if (change.step >= steps_for_trials || change.next == unseen_value) return;
      by_habit[change.step] = {change.next, forecast.next(change.recent, change.next)[change.next]};
    });
    Filter filter{chain};
    replay(*lesson.trace, clock, filter, [&](std::size_t step, bool) {
      const auto found = by_habit.find(step);
      if (found == by_habit.end()) return;
      cases.emplace_back(filter.next_symbols()[found->second.first], found->second.second);
    });
  }
  double share = 0.5;
  for (int round = 0; round < weighing_rounds; ++round) {
    double credit = 0.5;
    for (const auto& [routines, counts] : cases) {
      credit += share * routines / (share * routines + (1 - share) * counts + tie);
    }
    share = credit / (cases.size() + 1);
  }
  // The routines have seen these cases, where the counts left each out.
  return static_cast<float>(share * share);
}

// Whether the timetable has the goals right for more of the time and of the steps together.
bool clock_knows_goals(const Chain& chain, const Vocabulary& vocabulary,
                       std::span<const Lesson> lessons, query::LocalClock& clock) {
  double lead = 0;
  for (const Lesson& lesson : lessons) {
    const Trace& trace = *lesson.trace;
    const double length = seconds(trace.times.back() - trace.times.front()) + 1;
    Filter filter{chain};
    Time since{};
    ClockFilter by_clock{chain.script(), trace.actor, clock, trace.times.front(), trace.symbol(0)};
    replay(trace, &clock, filter, [&](std::size_t step, bool starts) {
      if (starts && step > 0) by_clock.observe(trace.times[step], trace.symbol(step));
      const Time middle = trace.times[step] + (trace.times[step + 1] - trace.times[step]) / 2;
      by_clock.wait(middle);
      if (starts) since = trace.times[step];
      const auto is_right = [&](const std::vector<double>& routines) {
        return likeliest(routines).value == vocabulary.routine(trace, step) ? 1 : 0;
      };
      lead +=
          (is_right(by_clock.belief()) - is_right(filter.goal_belief(seconds(middle - since)))) *
          (trace.duration(step) / length + 1.0 / trace.steps());
    });
  }
  return lead > 0;
}

}  // namespace

void learn_habits(Script& script, std::vector<Trace>& traces, query::LocalClock* clock) {
  const Vocabulary vocabulary(script);
  const Chain chain(script);
  std::vector<std::vector<double>> costs;
  costs.reserve(traces.size());
  std::vector<Lesson> all;
  for (Trace& trace : traces) {
    vocabulary.translate(trace);
    costs.push_back(trace.is_silent() ? std::vector<double>{} : symbol_costs(chain, trace));
    all.push_back({&trace, costs.back()});
  }
  const auto learn = [&](std::span<const Lesson> lessons, LabelCode actor) {
    Habits& habits = script.habits.emplace_back(learn_habits(lessons, clock));
    habits.actor = actor;
    learn_successors(script, lessons, clock, habits);
    std::vector<Lesson> trials = some_lessons(lessons, steps_for_trials);
    std::erase_if(trials, [](const Lesson& lesson) { return lesson.trace->is_silent(); });
    habits.routine_share = weigh_routines(chain, habits, trials, clock);
    habits.goals_by_clock = script.levels() > 0 && !script.timetables.empty() &&
                            clock_knows_goals(chain, vocabulary, trials, *clock);
  };
  learn(all, no_label);
  for (const auto& own : regulars_of(traces)) {
    std::vector<Lesson> lessons;
    lessons.reserve(own.size());
    for (const Trace* trace : own) lessons.push_back(all[trace - traces.data()]);
    learn(lessons, own.front()->actor);
  }
}

}  // namespace stemdb::engine::episodes
