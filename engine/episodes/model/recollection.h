// Rebuilds an episode from its surviving mems, by its steps or by the clock.
#pragma once

#include <span>
#include <vector>

#include "engine/episodes/clock/day.h"
#include "engine/episodes/model/memory.h"
#include "engine/episodes/steps/times.h"

namespace stemdb::engine::episodes {

/// The times that recall_steps() gives when nothing is supposed.
Schedule schedule_steps(const Memory& memory, const storage::Episode& episode);

/// As many steps as the episode had.
std::vector<BelievedStep> recall_steps(const Memory& memory, const storage::Episode& episode,
                                       std::span<const Supposition> suppositions,
                                       bool likeliest_course);

/// One step for each stretch of the day in which nothing is believed to change.
std::vector<BelievedStep> recall_day(const Memory& memory, const Day& day,
                                     const storage::Episode& episode,
                                     std::span<const Supposition> suppositions,
                                     bool likeliest_course);

}  // namespace stemdb::engine::episodes
