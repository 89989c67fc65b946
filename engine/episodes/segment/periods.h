// The half hours of the local day.
#pragma once

#include <algorithm>

#include "query/source/zone.h"
#include "storage/derived/episode_records.h"

namespace stemdb::engine::episodes {

using storage::periods_per_day;

inline constexpr Duration period_length{query::micros_per_day / periods_per_day};

inline std::size_t local_period(query::LocalClock& clock, Time time) {
  return Duration{clock.time_of_day(storage::micros(time))} / period_length;
}

/// Calls `visit(period, duration)` for each part of the span that lies in one period.
void for_each_period(query::LocalClock& clock, Interval span, const auto& visit) {
  for (Time time = span.from; time < span.to;) {
    const Duration of_day{clock.time_of_day(storage::micros(time))};
    const Time until = std::min(span.to, time + period_length - of_day % period_length);
    visit(of_day / period_length, until - time);
    time = until;
  }
}

}  // namespace stemdb::engine::episodes
