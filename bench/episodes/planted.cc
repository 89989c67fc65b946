#include "bench/episodes/planted.h"

#include <algorithm>

namespace stemdb::bench {
namespace {

using namespace std::chrono_literals;
using Planted = std::optional<Timeline>;

// The day with `activity` from one time after midnight to another.
Timeline with(const Timeline& day, const std::string& activity, Duration start, Duration end) {
  const Time from = day.front().from + start;
  const Time to = std::min(day.front().from + end, day.back().to);
  Timeline changed;
  for (const Run& run : day) {
    if (run.from < from) changed.push_back({run.from, std::min(run.to, from), run.labels});
    if (run.from <= from && from < run.to) changed.push_back({from, to, {activity}});
    if (run.to > to) changed.push_back({std::max(run.from, to), run.to, run.labels});
  }
  return changed;
}

bool is(const Run& run, std::string_view activity) { return run.labels[0] == activity; }

Planted long_shower(const Timeline& day) {
  const auto shower =
      std::ranges::find_if(day, [](const Run& run) { return is(run, "Having Shower"); });
  if (shower == day.end()) return std::nullopt;
  const Duration start = shower->from - day.front().from;
  if (start > 21h) return std::nullopt;
  return with(day, "Having Shower", start, start + 3h);
}

// What came before each meal, or its making, goes on instead.
Planted no_meals(const Timeline& day) {
  Timeline changed = day;
  int meals = 0;
  for (std::size_t i = 1; i < day.size(); ++i) {
    for (const std::string meal : {"Breakfast", "Lunch", "Dinner", "Snack"}) {
      if (!is(day[i], "Having " + meal) && !is(day[i], "Preparing " + meal)) continue;
      meals += is(day[i], "Having " + meal) && meal != "Snack" ? 1 : 0;
      changed[i].labels = changed[i - 1].labels;
    }
  }
  return meals >= 2 ? Planted{changed} : std::nullopt;
}

Planted shifted(const Timeline& day) {
  const Time wraps = day.back().to - 6h;
  Timeline changed;
  for (const Run& run : day) {
    if (run.to > wraps)
      changed.push_back({std::max(run.from, wraps) - 18h, run.to - 18h, run.labels});
  }
  for (const Run& run : day) {
    if (run.from < wraps)
      changed.push_back({run.from + 6h, std::min(run.to, wraps) + 6h, run.labels});
  }
  return changed;
}

Planted restless_night(Timeline day) {
  const Time midnight = day.front().from;
  const auto sleeps = [&](const Run& run) {
    return is(run, "Sleeping") && run.from <= midnight + 3h && run.to >= midnight + 6h;
  };
  if (std::ranges::none_of(day, sleeps)) return std::nullopt;
  day = with(day, "Toileting", 3h + 10min, 3h + 15min);
  day = with(day, "Having Snack", 3h + 50min, 4h);
  day = with(day, "Going Out", 4h + 30min, 5h);
  return with(day, "Toileting", 5h + 30min, 5h + 35min);
}

Planted frequent_toilet(Timeline day) {
  int visits = 0;
  for (Duration time = 7h; time < 24h; time += 1h) {
    const auto is_out = [&](const Run& run) {
      const Time at = day.front().from + time;
      return is(run, "Going Out") && run.from <= at && at < run.to;
    };
    if (std::ranges::any_of(day, is_out)) continue;
    day = with(day, "Toileting", time, time + 5min);
    ++visits;
  }
  return visits >= 8 ? Planted{day} : std::nullopt;
}

}  // namespace

const std::vector<Oddity>& oddities() {
  static const std::vector<Oddity> all{
      {"on the toilet from 09:00",
       [](const Timeline& day) { return with(day, "Toileting", 9h, 24h); }},
      {"never gets up", [](const Timeline& day) { return with(day, "Sleeping", 4h, 24h); }},
      {"no events", [](const Timeline& /*day*/) { return Timeline{}; }},
      {"three hours in the shower", long_shower},
      {"no meals", no_meals},
      {"six hours late", shifted},
      {"up four times at night", restless_night},
      {"the toilet every hour", frequent_toilet}};
  return all;
}

}  // namespace stemdb::bench
