// A script to and from its record.
#include <algorithm>
#include <cmath>

#include "episode_generated.h"
#include "storage/derived/episode_records.h"
#include "storage/derived/flat_span.h"
#include "storage/records/flat.h"

namespace stemdb::storage {
namespace {

namespace stored = fb::episodes;
using Builder = flatbuffers::FlatBufferBuilder;

template <class Items, class Convert>
auto convert_each(const Items& items, const Convert& convert) {
  std::vector<decltype(convert(*items.begin()))> converted;
  converted.reserve(items.size());
  for (const auto& item : items) converted.push_back(convert(item));
  return converted;
}

stored::Timing store(const Timing& timing) {
  return {timing.mean, timing.variance, timing.log_mean, timing.log_variance};
}

Timing load(const stored::Timing& timing) {
  return {timing.mean(), timing.variance(), timing.log_mean(), timing.log_variance()};
}

auto store(Builder& builder, const EpisodeLayout& layout) {
  const auto goals =
      convert_each(layout.goals, [&](const auto& name) { return builder.CreateString(name); });
  return stored::CreateLayoutDirect(builder, layout.observed.c_str(), &goals, layout.actor.c_str(),
                                    layout.instance.c_str(),
                                    static_cast<std::uint8_t>(layout.bound), layout.gap.count(),
                                    layout.bound_channel.c_str(), layout.merge);
}

EpisodeLayout load(const stored::Layout& layout) {
  return {layout.observed()->str(),
          copy_of(layout.goals()),
          layout.actor()->str(),
          layout.instance()->str(),
          EpisodeLayout::Bound{layout.bound()},
          Duration{layout.gap()},
          layout.bound_channel()->str(),
          layout.merge()};
}

auto store(Builder& builder, const std::vector<Successor>& successors) {
  const auto to = convert_each(successors, [](const auto& next) { return next.to; });
  const auto shares = convert_each(successors, [](const auto& next) { return next.probability; });
  return stored::CreateSuccessorsDirect(builder, &to, &shares);
}

std::vector<Successor> load(const stored::Successors& successors) {
  const auto to = span_of(successors.to());
  const auto shares = span_of(successors.probabilities());
  expect(to.size() == shares.size(), "a script is malformed");
  std::vector<Successor> loaded(to.size());
  for (std::size_t i = 0; i < to.size(); ++i) loaded[i] = {to[i], shares[i]};
  return loaded;
}

auto store(Builder& builder, const Routine& routine) {
  const auto timings = convert_each(routine.timings, [](const auto& each) { return store(each); });
  const auto successors = store(builder, routine.successors);
  const auto sequels = routine.sequels.empty() ? 0 : store(builder, routine.sequels);
  const Automaton& automaton = routine.automaton;
  return stored::CreateRoutineDirect(builder, &routine.goals, &routine.symbols, &automaton.entry,
                                     &automaton.moves, &automaton.finish, &automaton.emissions,
                                     routine.start, successors, &timings, &routine.hours, sequels);
}

Routine load(const stored::Routine& routine) {
  return {copy_of(routine.goals()),
          copy_of(routine.symbols()),
          {copy_of(routine.entry()), copy_of(routine.moves()), copy_of(routine.finish()),
           copy_of(routine.emissions())},
          routine.start(),
          load(*routine.successors()),
          convert_each(span_of(routine.timings()), [](const auto& each) { return load(each); }),
          copy_of(routine.hours()),
          routine.sequels() == nullptr ? std::vector<Successor>{} : load(*routine.sequels())};
}

auto store(Builder& builder, const Timetable& table) {
  const auto successors =
      convert_each(table.successors, [&](const auto& each) { return store(builder, each); });
  const auto emissions = convert_each(table.emissions, [&](const auto& row) {
    const auto each = convert_each(row, [](Emission emission) {
      return stored::Emission{emission.share, emission.rate};
    });
    return stored::CreateEmissionsDirect(builder, &each);
  });
  return stored::CreateTimetableDirect(builder, table.actor, &table.occupancy, &table.hazard,
                                       &table.start_lift, &table.start_share, &successors,
                                       &emissions);
}

Timetable load(const stored::Timetable& table) {
  return {table.actor(),
          copy_of(table.occupancy()),
          copy_of(table.hazard()),
          copy_of(table.start_lift()),
          copy_of(table.start_share()),
          convert_each(*table.successors(), [](const auto* each) { return load(*each); }),
          convert_each(*table.emissions(), [](const auto* row) {
            return convert_each(span_of(row->emissions()), [](const auto& emission) {
              return Emission{emission.share(), emission.rate()};
            });
          })};
}

std::vector<stored::Sample> store(const std::vector<Sample>& samples) {
  return convert_each(samples, [](Sample sample) {
    return stored::Sample{sample.amount, sample.count, sample.hour};
  });
}

std::vector<Sample> load(const flatbuffers::Vector<const stored::Sample*>* samples) {
  return convert_each(span_of(samples), [](const stored::Sample& sample) {
    return Sample{sample.amount(), sample.count(), sample.hour()};
  });
}

auto store(Builder& builder, const Habit& habit) {
  const auto stays = store(habit.stays);
  const auto first_stays = store(habit.first_stays);
  const auto totals = store(habit.totals);
  const auto counts = store(habit.counts);
  const auto successors = convert_each(habit.successors, [](Succession next) {
    return stored::Succession{next.count, next.symbol, next.period};
  });
  return stored::CreateHabitDirect(builder, habit.variable, habit.code, &stays, &first_stays,
                                   &totals, &counts, &habit.presence, habit.pause, &successors,
                                   &habit.lateness, habit.episodes, habit.endings);
}

Habit load(const stored::Habit& habit) {
  return {habit.variable(),
          habit.code(),
          load(habit.stays()),
          load(habit.first_stays()),
          load(habit.totals()),
          load(habit.counts()),
          copy_of(habit.presence()),
          habit.pause(),
          convert_each(span_of(habit.successors()),
                       [](const auto& next) {
                         return Succession{next.symbol(), next.period(), next.count()};
                       }),
          copy_of(habit.lateness()),
          habit.episodes(),
          habit.endings()};
}

auto store(Builder& builder, const Habits& all) {
  const auto habits =
      convert_each(all.habits, [&](const auto& each) { return store(builder, each); });
  const auto untimeliness = convert_each(all.untimeliness, [&](const auto& each) {
    const auto samples = store(each);
    return stored::CreateSamplesDirect(builder, &samples);
  });
  const auto disorder = store(all.disorder);
  const auto absences = store(all.absences);
  return stored::CreateHabitsDirect(builder, all.actor, all.episodes, all.silent_days, &habits,
                                    all.step_cost, &disorder, &untimeliness, all.routine_share,
                                    all.goals_by_clock, &absences);
}

Habits load(const stored::Habits& all) {
  return {all.actor(),
          all.episodes(),
          all.silent_days(),
          convert_each(*all.habits(), [](const auto* each) { return load(*each); }),
          all.step_cost(),
          load(all.disorder()),
          convert_each(*all.untimeliness(), [](const auto* each) { return load(each->samples()); }),
          all.routine_share(),
          all.goals_by_clock(),
          load(all.absences())};
}

bool lead_below(const std::vector<Successor>& successors, std::size_t limit) {
  return std::ranges::all_of(successors, [limit](const auto& next) { return next.to < limit; });
}

bool fits(const Routine& routine, const Script& script) {
  const Automaton& automaton = routine.automaton;
  const std::size_t states = automaton.entry.size();
  if (routine.goals.size() != script.levels()) return false;
  for (std::size_t level = 0; level < script.levels(); ++level) {
    if (routine.goals[level] >= script.alphabets[level].size()) return false;
  }
  return states > 0 && automaton.moves.size() == states * states &&
         automaton.finish.size() == states && !routine.symbols.empty() &&
         automaton.emissions.size() == states * routine.symbols.size() &&
         std::ranges::max(routine.symbols) < script.alphabets.back().size() &&
         routine.timings.size() == routine.symbols.size() &&
         lead_below(routine.successors, script.routines.size()) &&
         lead_below(routine.sequels, script.routines.size()) &&
         routine.hours.size() == (script.routines.front().hours.empty() ? 0 : hours_per_day);
}

bool fits(const Timetable& table, const Script& script) {
  const std::size_t activities = script.activities();
  if (table.emissions.size() != (script.levels() == 0 ? 0 : activities)) return false;
  for (std::size_t i = 0; i < table.emissions.size(); ++i) {
    if (table.emissions[i].size() != script.routines[i].symbols.size()) return false;
  }
  const std::size_t cells = periods_per_day * activities;
  return table.occupancy.size() == cells && table.hazard.size() == cells &&
         table.start_lift.size() == cells && table.start_share.size() == activities &&
         table.successors.size() == activities &&
         std::ranges::all_of(table.successors,
                             [&](const auto& each) { return lead_below(each, activities); });
}

bool fits(const std::vector<Sample>& samples) {
  return std::ranges::all_of(samples, [](Sample sample) {
    return std::abs(sample.amount) < 1e12 && sample.count > 0 && sample.hour < hours_per_day;
  });
}

bool fits(const Habits& all, const Script& script) {
  const auto habit_fits = [&](const Habit& habit) {
    return habit.variable < script.alphabets.size() && fits(habit.stays) &&
           fits(habit.first_stays) && fits(habit.totals) && fits(habit.counts) &&
           habit.presence.size() == (all.untimeliness.empty() ? 0 : periods_per_day) &&
           habit.pause >= 0 && habit.pause < 1e12 &&
           (habit.lateness.empty() || habit.lateness.size() == lateness_classes) &&
           std::ranges::all_of(habit.successors, [&](Succession next) {
             return next.symbol < script.alphabets.back().size() && next.period < periods_per_day;
           });
  };
  return std::ranges::all_of(all.habits, habit_fits) && fits(all.disorder) && fits(all.absences) &&
         (!all.goals_by_clock || (script.levels() > 0 && !script.timetables.empty())) &&
         (all.untimeliness.empty() || all.untimeliness.size() == script.alphabets.size()) &&
         std::ranges::all_of(all.untimeliness, [](const auto& each) { return fits(each); });
}

bool fits(const Script& script) {
  const auto all_fit = [&](const auto& parts) {
    return std::ranges::all_of(parts, [&](const auto& part) { return fits(part, script); });
  };
  return script.alphabets.size() == script.layout.goals.size() + 1 &&
         script.layout.bound <= EpisodeLayout::Bound::goal && !script.routines.empty() &&
         script.routines.size() <= limits::goal_paths + 1 && all_fit(script.routines) &&
         all_fit(script.timetables) && all_fit(script.habits);
}

}  // namespace

Bytes encode_script(const Script& script) {
  Builder builder;
  const auto store_part = [&](const auto& part) { return store(builder, part); };
  const auto layout = store(builder, script.layout);
  const auto alphabets = convert_each(script.alphabets, [&](const auto& codes) {
    return stored::CreateAlphabetDirect(builder, &codes);
  });
  const auto routines = convert_each(script.routines, store_part);
  const auto timetables = convert_each(script.timetables, store_part);
  const auto habits = convert_each(script.habits, store_part);
  const stored::Span span = store_span(script.span);
  const stored::Timing timing = store(script.usual_timing);
  return copy_of(finish(builder, stored::CreateScriptDirect(
                                     builder, script.version, layout, &span, script.episodes,
                                     script.steps, script.jump, script.noise, &alphabets, &routines,
                                     &timing, &timetables, habits.empty() ? nullptr : &habits)));
}

Script decode_script(const Record& record) {
  const auto& head = head_of<stored::Script>(record);
  const auto load_part = [](const auto* part) { return load(*part); };
  Script script{
      head.version(),
      load(*head.layout()),
      load_span(*head.span()),
      head.episodes(),
      head.steps(),
      head.jump(),
      head.noise(),
      convert_each(*head.alphabets(), [](const auto* each) { return copy_of(each->codes()); }),
      convert_each(*head.routines(), load_part),
      load(*head.usual_timing()),
      convert_each(*head.timetables(), load_part)};
  if (head.habits() != nullptr) script.habits = convert_each(*head.habits(), load_part);
  expect(fits(script), "a script is malformed");
  return script;
}

}  // namespace stemdb::storage
