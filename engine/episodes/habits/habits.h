// What is usual for an actor: how long, how often and when each label comes.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/episodes/habits/spread.h"
#include "engine/episodes/habits/stays.h"

namespace stemdb::engine::episodes {

using storage::Habit;
using storage::Habits;

/// For a Spread of seconds, of counts, and of nats.
inline constexpr double stay_unit = 0.001;
inline constexpr double count_unit = 0.3;
inline constexpr double cost_unit = 0.15;

inline constexpr double prior_episodes = 0.5;  ///< In which anything has happened.

/// Null if the actor never had it.
const Habit* find_habit(const Habits& habits, Subject subject);

/// How long the actor's stays last that start at about that hour. Everybody's add a little.
Spread usual_stays(const Habits& own, const Habits& everybody, Subject subject,
                   std::optional<double> hour, bool from_midnight = false);

/// The cost of a day's presence, given in how many of so many days the subject was there:
/// -ln P(subject | period), summed over the hours.
double presence_cost(const Presence& today, const Presence& usual, double days);

/// -ln P of an episode's lacking a label that so many of `episodes` had, or 0 unless most had it.
double absence_cost(double with_it, double episodes);

/// By how much the cost of an episode's symbols exceeds the mean, over the root of its steps.
double disorder_of(std::span<const double> costs, double step_cost);

/// An episode to learn from, with -ln P of each of its symbols under the routines.
struct Lesson {
  const Trace* trace;
  std::span<const double> costs;
};

/// Each actor's lessons are in order. Without a clock, nothing is learned of the time of day. What
/// comes next is left to learn_successors().
Habits learn_habits(std::span<const Lesson> lessons, query::LocalClock* clock);

}  // namespace stemdb::engine::episodes
