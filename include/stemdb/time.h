// Instants, durations and intervals, all in whole microseconds.
#pragma once

#include <chrono>

namespace stemdb {

using Duration = std::chrono::microseconds;
using Time = std::chrono::sys_time<Duration>;

/// Events lie in the years 1 to 9999, which RFC 3339 can write.
inline constexpr Time earliest_time{std::chrono::seconds{-62'135'596'800}};
inline constexpr Time latest_time = Time{std::chrono::seconds{253'402'300'800}} - Duration{1};

/// Both ends are included. The default covers all time.
struct Interval {
  Time from = earliest_time;
  Time to = latest_time;

  bool operator==(const Interval&) const = default;
};

/// What a zone's calendar and clocks are cut into: a length such as an hour, a day or a week, or
/// else a number of months. Weeks begin on Monday, quarters in January and decades in a year that
/// ends in 0. Periods of up to an hour run evenly from midnight, and longer ones follow the clocks.
struct CalendarPeriod {
  Duration length{};
  int months = 0;
  bool operator==(const CalendarPeriod&) const = default;
};

/// As a Schema's zone, it makes times count seconds from zero, with no calendar.
inline constexpr const char* simulated_zone = "simulated";

/// To the nearest microsecond. What is out of range, or no number, gives a time that stores refuse.
inline Time from_seconds(double seconds) {
  if (!(seconds > -1e12 && seconds < 1e12)) return latest_time + Duration{1};
  return Time{std::chrono::round<Duration>(std::chrono::duration<double>{seconds})};
}
inline double to_seconds(Time time) {
  return std::chrono::duration<double>{time.time_since_epoch()}.count();
}

inline Time now() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

}  // namespace stemdb
