#include "tools/report/time_bins.h"

#include <algorithm>
#include <array>

namespace stemdb::tools {
namespace {

using namespace std::chrono;

struct Period {
  const char* name;
  Duration length;  ///< On average.
  int whole_months = 0;
};

constexpr std::array<Period, 15> periods{{{"second", 1s},
                                          {"10 seconds", 10s},
                                          {"minute", 1min},
                                          {"5 minutes", 5min},
                                          {"15 minutes", 15min},
                                          {"hour", 1h},
                                          {"3 hours", 3h},
                                          {"6 hours", 6h},
                                          {"day", days{1}},
                                          {"week", weeks{1}},
                                          {"month", months{1}, 1},
                                          {"quarter", months{3}, 3},
                                          {"year", years{1}, 12},
                                          {"decade", years{10}, 120},
                                          {"century", years{100}, 1200}}};

// What the zone's clocks show at that instant, as if it were UTC.
Time face_of(Time time, const Zone& zone) {
  return Zone{}.parse_time(zone.format(time).substr(0, 19));
}

Time round_down(Time face, const Period& period) {
  if (period.whole_months > 0) {
    const year_month_day date{floor<days>(face)};
    int count = int{date.year()} * 12 + static_cast<int>(unsigned{date.month()}) - 1;
    count -= count % period.whole_months;
    return sys_days{year{count / 12} / (count % 12 + 1) / 1};
  }
  return face - (face - earliest_time) % period.length;  // The year 1 began on a Monday.
}

}  // namespace

TimeBins::TimeBins(Interval span, const Zone& zone) {
  const Period& chosen = *std::find_if(periods.begin(), periods.end(), [&](const Period& each) {
    return span.to - span.from < 200 * each.length;
  });
  period = chosen.name;
  const std::size_t digits = chosen.whole_months >= 12 ? 4
                             : chosen.whole_months > 0 ? 7
                             : chosen.length >= 24h    ? 10
                             : chosen.length >= 1min   ? 16
                                                       : 19;
  const auto add = [&](Time start, Time face) {
    starts.push_back(start);
    labels.push_back(Zone{}.format(std::max(face, earliest_time)).substr(0, digits));
    std::replace(labels.back().begin(), labels.back().end(), 'T', ' ');
  };

  // Within a day of the ends of time, a zone's clocks may show a year that cannot be written.
  const auto writable = [](Time time) {
    return std::clamp(time, earliest_time + 24h, latest_time - 24h);
  };
  const Time first = face_of(writable(span.from), zone);
  Time face = round_down(first, chosen);
  if (chosen.length < 3h) {
    // Even steps, so that an hour that the clocks repeat or skip is drawn as it passed.
    const Time origin = floor<seconds>(writable(span.from)) - (first - face);
    for (Time start = origin; starts.empty() || start <= span.to; start += chosen.length) {
      add(start, face_of(writable(start), zone));
    }
  } else {
    add(span.from, face);
    const TimeConventions conventions{.clock_change = TimeConventions::ClockChange::later};
    while (true) {
      face = round_down(face + chosen.length * 3 / 2, chosen);
      if (face > latest_time - 24h) break;
      const Time start = zone.parse_time(Zone{}.format(face).substr(0, 19), conventions);
      if (start > span.to) break;
      if (start > starts.back()) add(start, face);
    }
  }
}

}  // namespace stemdb::tools
