// Times and durations between Python and the library. Every function needs the GIL.
#pragma once

#include <pybind11/pybind11.h>

#include "stemdb/schema.h"
#include "stemdb/time.h"

namespace stemdb::python {

namespace py = pybind11;

/// Once, before any of the others.
void load_datetime_api();

/// A datetime in UTC.
py::object to_datetime(Time time);
py::object to_timedelta(Duration duration);
/// A datetime.time.
py::object to_clock(Duration since_midnight);

/// From a datetime with a zone, a numpy.datetime64, or text in the schema's zone.
Time time_from(py::handle value, const Schema& schema);
/// From a timedelta, or text such as "90s".
Duration duration_from(py::handle value);
/// From a timedelta, or text such as "week".
CalendarPeriod calendar_period_from(py::handle value);
/// From a datetime.time, or text such as "08:00".
Duration clock_from(py::handle value);
/// From an instant, a date, a Between or an Around of those, or text as the command takes it.
Interval interval_from(py::handle value, const Schema& schema);

}  // namespace stemdb::python
