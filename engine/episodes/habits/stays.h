// An episode as the stays of its labels, which is how habits are learned and judged.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "engine/episodes/segment/trace.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

/// A variable and one of its labels, or the symbol and no_label for a pause.
using Subject = std::pair<std::uint8_t, LabelCode>;

/// For each subject, its unbroken runs in order. The logged part of a day that lies outside its
/// steps is a pause.
using Stays = std::map<Subject, std::vector<Interval>>;

Stays stays_of(const Trace& trace);
/// The time that the stays cover.
Interval logged_span(const Trace& trace);
double total_seconds(const std::vector<Interval>& stays);

/// Hours since local midnight.
double hour_of(query::LocalClock& clock, Time time);

/// For each period of the day, a share of it.
using Presence = std::array<double, storage::periods_per_day>;

Presence presence_of(const std::vector<Interval>& stays, query::LocalClock& clock);

}  // namespace stemdb::engine::episodes
