// Times and durations between Python and the library. Every function needs the GIL.
#pragma once

#include <pybind11/pybind11.h>

#include <optional>

#include "stemdb/schema.h"
#include "stemdb/time.h"

namespace stemdb::python {

namespace py = pybind11;

/// Once, before any of the others.
void load_datetime_api();

/// While it lives, to_time() on this thread follows the schema.
class TimeStyle {
 public:
  explicit TimeStyle(const Schema& schema);
  TimeStyle(const TimeStyle&) = delete;
  TimeStyle& operator=(const TimeStyle&) = delete;
  ~TimeStyle();

 private:
  bool was_simulated_;
};

/// A datetime in UTC, or under the TimeStyle of a simulation, seconds.
py::object to_time(Time time);
py::object to_timedelta(Duration duration);
/// A datetime.time.
py::object to_clock(Duration since_midnight);

/// From a datetime with a zone, a numpy.datetime64, or text in the schema's zone. In a simulation,
/// from seconds, a timedelta or text.
Time time_from(py::handle value, const Schema& schema);
/// From a timedelta, or text such as "90s".
Duration duration_from(py::handle value);
/// The same, or a number of seconds. Empty for None.
std::optional<Duration> seconds_from(std::string_view subject, py::handle value);
/// From a timedelta, or text such as "week".
CalendarPeriod calendar_period_from(py::handle value);
/// From a datetime.time, or text such as "08:00".
Duration clock_from(py::handle value);
/// From an instant, a date, a Between or an Around of those, or text as the command takes it.
Interval interval_from(py::handle value, const Schema& schema);

}  // namespace stemdb::python
