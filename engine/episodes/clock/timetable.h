// The part of a script that follows the clock: when each activity starts, ends, and gives way.
// docs/models.md gives the estimates.
#pragma once

#include <vector>

#include "engine/episodes/segment/periods.h"
#include "engine/episodes/segment/trace.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

/// One for everybody, then one for each actor with enough days. None if there are too many
/// activities. The traces are translated.
std::vector<storage::Timetable> learn_timetables(const Script& script, const Vocabulary& vocabulary,
                                                 const std::vector<Trace>& traces,
                                                 query::LocalClock& clock);

/// For a script with goals: how probable the symbol is while the routine lasts,
double symbol_chance(const Script& script, const storage::Timetable& table, std::size_t routine,
                     ValueId symbol);
/// how often per second it starts then,
double symbol_rate(const Script& script, const storage::Timetable& table, std::size_t routine,
                   ValueId symbol);
/// and for each routine, how often any symbol does.
std::vector<double> total_rates(const storage::Timetable& table);

/// The script must have timetables.
const storage::Timetable& timetable_of(const Script& script, LabelCode actor);

}  // namespace stemdb::engine::episodes
