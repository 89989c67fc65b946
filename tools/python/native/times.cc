#include "tools/python/native/times.h"

// datetime.h needs Python.h before it.
#include <datetime.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "stemdb/syntax.h"
#include "tools/python/native/objects.h"

namespace stemdb::python {
namespace {

using namespace std::chrono;

py::object checked(PyObject* made) {
  if (made == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(made);
}

Duration length_of(PyObject* delta) {
  const days whole{PyDateTime_DELTA_GET_DAYS(delta)};
  if (abs(whole) > days{4'000'000}) refuse_value("the timedelta is longer than 10,000 years");
  return whole + seconds{PyDateTime_DELTA_GET_SECONDS(delta)} +
         Duration{PyDateTime_DELTA_GET_MICROSECONDS(delta)};
}

// The datetime's date and clock, read as UTC.
Time face_of(PyObject* value) {
  const sys_days date{year{PyDateTime_GET_YEAR(value)} / PyDateTime_GET_MONTH(value) /
                      PyDateTime_GET_DAY(value)};
  return date + hours{PyDateTime_DATE_GET_HOUR(value)} +
         minutes{PyDateTime_DATE_GET_MINUTE(value)} + seconds{PyDateTime_DATE_GET_SECOND(value)} +
         Duration{PyDateTime_DATE_GET_MICROSECOND(value)};
}

bool is_date(py::handle value) {
  return PyDate_Check(value.ptr()) && !PyDateTime_Check(value.ptr());
}

bool is_datetime64(py::handle value) {
  return std::string_view{Py_TYPE(value.ptr())->tp_name} == "numpy.datetime64";
}

py::object to_datetime(Time time) {
  const sys_days midnight = floor<days>(time);
  const year_month_day date{midnight};
  const hh_mm_ss clock{time - midnight};
  return checked(PyDateTimeAPI->DateTime_FromDateAndTime(
      int{date.year()}, unsigned{date.month()}, unsigned{date.day()}, clock.hours().count(),
      clock.minutes().count(), clock.seconds().count(), clock.subseconds().count(),
      PyDateTime_TimeZone_UTC, PyDateTimeAPI->DateTimeType));
}

thread_local bool gives_seconds = false;

Time simulated_time_from(py::handle value, const Schema& schema) {
  if (PyUnicode_Check(value.ptr())) return Zone{schema}.parse_time(string_from("time", value));
  if (PyDelta_Check(value.ptr())) return Time{length_of(value.ptr())};
  if (PyBool_Check(value.ptr()) || PyNumber_Check(value.ptr()) == 0 || is_datetime64(value))
    refuse_type("time", "seconds from zero, since the store's time is simulated", value);
  const Time time = from_seconds(number_from("time", value));
  if (time < earliest_time || time > latest_time)
    refuse_value(std::string{py::str{value}} + " is not a time that a store can hold");
  return time;
}

}  // namespace

TimeStyle::TimeStyle(const Schema& schema)
    : was_simulated_(std::exchange(gives_seconds, schema.zone == simulated_zone)) {}

TimeStyle::~TimeStyle() { gives_seconds = was_simulated_; }

void load_datetime_api() {
  PyDateTime_IMPORT;
  if (PyDateTimeAPI == nullptr) throw py::error_already_set();
}

py::object to_time(Time time) {
  return gives_seconds ? py::float_{to_seconds(time)} : to_datetime(time);
}

py::object to_timedelta(Duration duration) {
  const days whole = floor<days>(duration);
  const seconds rest = floor<seconds>(duration - whole);
  return checked(PyDelta_FromDSU(whole.count(), rest.count(), (duration - whole - rest).count()));
}

py::object to_clock(Duration since_midnight) {
  return to_datetime(Time{since_midnight}).attr("time")();
}

Time time_from(py::handle value, const Schema& schema) {
  if (!value.is_none() && is_missing(value)) {
    refuse_value(std::string{py::str{value}} + " is not a time, and one is needed here");
  }
  if (schema.zone == simulated_zone) return simulated_time_from(value, schema);
  if (PyDateTime_Check(value.ptr())) {
    const py::object offset = value.attr("utcoffset")();
    if (offset.is_none()) {
      refuse_value("the datetime " + std::string{py::str{value}} +
                   " has no time zone; give it one, as with datetime.now().astimezone() or "
                   "tzinfo=store.zone");
    }
    return face_of(value.ptr()) - length_of(offset.ptr());
  }
  if (PyUnicode_Check(value.ptr())) return Zone{schema}.parse_time(string_from("time", value));
  if (is_date(value)) return Zone{schema}.parse_time(std::string{py::str{value}});
  if (is_datetime64(value)) {
    const py::object plain = value.attr("astype")("datetime64[us]").attr("item")();
    if (PyDateTime_Check(plain.ptr())) return face_of(plain.ptr());
    refuse_value(std::string{py::str{value}} + " is not a time in the years 1 to 9999");
  }
  refuse_type("time",
              "a datetime, a date, a numpy.datetime64 or a str (or seconds, if the store's zone is "
              "'simulated')",
              value);
}

Duration duration_from(py::handle value) {
  if (PyDelta_Check(value.ptr())) return length_of(value.ptr());
  if (!PyUnicode_Check(value.ptr())) refuse_type("duration", "a timedelta or a str", value);
  return parse_duration(string_from("duration", value));
}

std::optional<Duration> seconds_from(std::string_view subject, py::handle value) {
  if (value.is_none()) return std::nullopt;
  if (PyUnicode_Check(value.ptr()) || PyDelta_Check(value.ptr())) return duration_from(value);
  const double count = number_from(subject, value);
  if (!(count >= 0)) refuse_value("the " + std::string{subject} + " must be 0 or more");
  return Duration{std::llround(std::min(count, 1e12) * 1e6)};
}

CalendarPeriod calendar_period_from(py::handle value) {
  if (PyDelta_Check(value.ptr())) return {length_of(value.ptr())};
  if (!PyUnicode_Check(value.ptr()))
    refuse_type("per", "a timedelta, or a str such as 'week'", value);
  return parse_calendar_period(string_from("per", value));
}

Duration clock_from(py::handle value) {
  PyObject* clock = value.ptr();
  if (PyUnicode_Check(clock)) return parse_clock(string_from("time_of_day", value));
  if (!PyTime_Check(clock)) refuse_type("time_of_day", "a datetime.time or a str", value);
  if (!value.attr("tzinfo").is_none()) {
    refuse_value("'time_of_day' is in the store's zone, so it takes a time without one");
  }
  return hours{PyDateTime_TIME_GET_HOUR(clock)} + minutes{PyDateTime_TIME_GET_MINUTE(clock)} +
         seconds{PyDateTime_TIME_GET_SECOND(clock)} +
         Duration{PyDateTime_TIME_GET_MICROSECOND(clock)};
}

Interval interval_from(py::handle value, const Schema& schema) {
  if (PyUnicode_Check(value.ptr()) || is_date(value)) {
    return Zone{schema}.parse_interval(string_from("time", py::str{value}));
  }
  if (py::isinstance(value, package_class("Between"))) {
    const py::object start = value.attr("start");
    const py::object end = value.attr("end");
    return {start.is_none() ? earliest_time : interval_from(start, schema).from,
            end.is_none() ? latest_time : interval_from(end, schema).to};
  }
  if (py::isinstance(value, package_class("Around"))) {
    const Interval centre = interval_from(value.attr("centre"), schema);
    const py::object reach = value.attr("radius");
    const bool may_be_number = schema.zone == simulated_zone && !reach.is_none();
    const Duration radius = may_be_number ? *seconds_from("radius", reach) : duration_from(reach);
    if (radius < Duration{}) refuse_value("the radius of 'time' is negative");
    return {std::max(centre.from - radius, earliest_time),
            std::min(centre.to + radius, latest_time)};
  }
  const Time instant = time_from(value, schema);
  return {instant, instant};
}

}  // namespace stemdb::python
