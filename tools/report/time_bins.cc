#include "tools/report/time_bins.h"

#include <algorithm>
#include <array>

namespace stemdb::tools {
namespace {

using namespace std::chrono;

struct NamedPeriod {
  const char* name;
  CalendarPeriod per;
};
constexpr std::array<NamedPeriod, 15> periods{{{"second", {1s}},
                                               {"10 seconds", {10s}},
                                               {"minute", {1min}},
                                               {"5 minutes", {5min}},
                                               {"15 minutes", {15min}},
                                               {"hour", {1h}},
                                               {"3 hours", {3h}},
                                               {"6 hours", {6h}},
                                               {"day", {days{1}}},
                                               {"week", {weeks{1}}},
                                               {"month", {.months = 1}},
                                               {"quarter", {.months = 3}},
                                               {"year", {.months = 12}},
                                               {"decade", {.months = 120}},
                                               {"century", {.months = 1200}}}};

}  // namespace

TimeBins::TimeBins(Interval span, const Zone& zone) : last(span.to) {
  const NamedPeriod& chosen = *std::ranges::find_if(periods, [&](const NamedPeriod& each) {
    return span.to - span.from < 200 * (each.per.length + months{each.per.months});
  });
  period = chosen.name;
  per = chosen.per;
  if (zone.is_simulated() && per.months != 0) {
    period = std::to_string(30 * per.months) + " days";
    per = {days{30 * per.months}};
  }
  for (Time time = span.from; time <= span.to;) {
    const Interval bin = zone.period_at(time, per);
    starts.push_back(bin.from);
    time = bin.to + Duration{1};
  }
}

}  // namespace stemdb::tools
