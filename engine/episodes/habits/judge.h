// How unusual an episode is, and why. docs/models.md lists the tests.
#pragma once

#include "engine/episodes/habits/habits.h"

namespace stemdb::engine::episodes {

/// Sets the episode's surprise and findings. The costs are as in a Lesson.
void judge(const Trace& trace, std::span<const double> costs, const Habits& own,
           const Habits& everybody, query::LocalClock& clock, storage::Episode& episode);

}  // namespace stemdb::engine::episodes
