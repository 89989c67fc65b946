#include "engine/episodes/habits/stays.h"

#include "engine/episodes/segment/periods.h"
#include "engine/episodes/segment/row.h"

namespace stemdb::engine::episodes {

Interval logged_span(const Trace& trace) { return trace.day ? trace.day->logged : trace.span(); }

Stays stays_of(const Trace& trace) {
  const Interval logged = logged_span(trace);
  const auto symbol = static_cast<std::uint8_t>(trace.levels());
  Stays stays;
  const auto add = [&](std::uint8_t variable, LabelCode code, Time from, Time to, bool goes_on) {
    if (code == no_label && variable != symbol) return;
    auto& own = stays[{variable, code}];
    if (!goes_on) own.push_back({std::min(from, logged.to)});
    own.back().to = std::min(to, logged.to);
  };
  const bool pauses_first = trace.times.front() - logged.from > max_ignored_gap;
  if (pauses_first) add(symbol, no_label, logged.from, trace.times.front(), false);
  for (std::size_t step = 0; step < trace.steps(); ++step) {
    for (std::uint8_t variable = 0; variable <= symbol; ++variable) {
      const LabelCode code = trace.code(step, variable);
      const bool goes_on =
          step > 0 ? code == trace.code(step - 1, variable) : pauses_first && code == no_label;
      const bool is_new = variable == symbol && !trace.merges && trace.origins[step] != 0;
      add(variable, code, trace.times[step], trace.times[step + 1], goes_on && !is_new);
    }
  }
  if (logged.to - trace.times.back() > max_ignored_gap) {
    const bool goes_on = trace.code(trace.steps() - 1, symbol) == no_label;
    add(symbol, no_label, trace.times.back(), logged.to, goes_on);
  }
  return stays;
}

double total_seconds(const std::vector<Interval>& stays) {
  Duration total{};
  for (const Interval stay : stays) total += stay.to - stay.from;
  return seconds(total);
}

double hour_of(query::LocalClock& clock, Time time) {
  return seconds(Duration{clock.time_of_day(storage::micros(time))}) / 3600;
}

Presence presence_of(const std::vector<Interval>& stays, query::LocalClock& clock) {
  Presence presence{};
  for (const Interval stay : stays) {
    for_each_period(clock, stay, [&](std::size_t period, Duration spent) {
      presence[period] += seconds(spent) / seconds(period_length);
    });
  }
  return presence;
}

}  // namespace stemdb::engine::episodes
