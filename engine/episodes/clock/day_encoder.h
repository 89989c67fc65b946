// Chooses the mems from which a timetable best recalls a day, moment by moment.
#pragma once

#include <vector>

#include "engine/episodes/clock/day.h"

namespace stemdb::engine::episodes {

/// Runs of the translated target: those that the script never saw, and then each time the one that
/// lowers the cost most, up to the recipe's budget. The cost sums, over variables and half hours,
/// [the likeliest value is wrong] - 0.1 ln P(true value).
std::vector<Mem> describe_day(const Day& day, const Trace& target, const Recipe& recipe);

}  // namespace stemdb::engine::episodes
