#include <doctest/doctest.h>

#include <random>

#include "stemdb/syntax.h"

namespace stemdb {
namespace {

using namespace std::chrono_literals;

std::string in_utc(std::string_view text, const TimeConventions& conventions = {},
                   const std::string& zone = "UTC") {
  return Zone{}.format(Zone{zone}.parse_time(text, conventions));
}

TEST_CASE("one instant, as files write it") {
  for (const std::string text :
       {"2008-02-25T00:20:14Z", "2008-02-25 00:20:14", "2008/02/25 0:20:14", "25-Feb-2008 00:20:14",
        "25/02/2008 00:20:14", "2/25/2008 12:20:14 AM", "25.02.2008 00:20:14", "20080225T002014Z",
        "2008-02-25T01:20:14+01:00", "2008-02-24 19:20:14 -0500", "Mon, 25 Feb 2008 00:20:14 GMT",
        "February 25, 2008 00:20:14", "1203898814", "1203898814000", "1203898814000000999",
        "2008-02-25T00:20:14.000000999Z"}) {
    CHECK_MESSAGE(in_utc(text) == "2008-02-25T00:20:14Z", text);
  }
  CHECK(in_utc("1203898814.25") == "2008-02-25T00:20:14.250Z");
}

TEST_CASE("what is no time is refused") {
  for (const std::string text : {"", "2021-02-30", "2021-01-01T25:00", "08:00", "1/2/21", "soon",
                                 "2021-01-01 08:00 EST", "0000-01-01", "2021-01-01T08:00+25"}) {
    CHECK_THROWS_AS_MESSAGE(in_utc(text), Error, text);
  }
}

TEST_CASE("an ambiguous time needs a convention") {
  CHECK_THROWS_AS(in_utc("01/02/2021"), AmbiguousTime);
  CHECK(in_utc("01/02/2021", {.date_order = DateOrder::day_first}) == "2021-02-01T00:00:00Z");
  CHECK(in_utc("01/02/2021", {.date_order = DateOrder::month_first}) == "2021-01-02T00:00:00Z");
  CHECK_THROWS_AS(in_utc("1500"), AmbiguousTime);
  CHECK(in_utc("1500", {.epoch_digits = 3}) == "1970-01-01T00:00:01.500Z");
  CHECK(in_utc("-1.5", {.epoch_digits = 0}) == "1969-12-31T23:59:58.500Z");

  using Change = TimeConventions::ClockChange;
  const std::string zone = "America/New_York";
  CHECK_THROWS_AS(in_utc("2021-03-14 02:30", {}, zone), AmbiguousTime);
  CHECK_THROWS_AS(in_utc("2021-11-07 01:30", {}, zone), AmbiguousTime);
  CHECK(in_utc("2021-11-07 01:30", {.clock_change = Change::earlier}, zone) ==
        "2021-11-07T05:30:00Z");
  CHECK(in_utc("2021-11-07 01:30", {.clock_change = Change::later}, zone) ==
        "2021-11-07T06:30:00Z");
}

TEST_CASE("a format leaves nothing to be filled in") {
  CHECK(in_utc("13/May/2024:08:00:00 +0200", {.format = "%d/%b/%Y:%T %z"}) ==
        "2024-05-13T06:00:00Z");
  CHECK(in_utc("20240513T080000.25", {.format = "%Y%m%dT%H%M%S"}) == "2024-05-13T08:00:00.250Z");
  CHECK(in_utc("5/13/24 12:05 am", {.format = "%D %I:%M %p"}) == "2024-05-13T00:05:00Z");
  const std::string berlin = "Europe/Berlin";
  CHECK(in_utc("13.5.24 8", {.format = "%d.%m.%y %H"}, berlin) == "2024-05-13T06:00:00Z");
  CHECK(in_utc("13.5.24 8Z", {.format = "%d.%m.%y %HZ"}, berlin) == "2024-05-13T08:00:00Z");
  CHECK(in_utc("Feb 29", {.format = "%b %e", .origin = "2024-01-01"}) == "2024-02-29T00:00:00Z");
  CHECK_THROWS_AS(in_utc("Feb 29", {.format = "%b %e", .origin = "2023-01-01"}), Error);
  CHECK_THROWS_AS(in_utc("Feb 28", {.format = "%b %e"}), AmbiguousTime);
  CHECK_THROWS_AS(in_utc("08.00", {.format = "%H.%M"}), AmbiguousTime);
  CHECK_THROWS_AS(in_utc("27.10.24 2", {.format = "%d.%m.%y %H"}, berlin), AmbiguousTime);
  CHECK_THROWS_AS(in_utc("31.03.24 2", {.format = "%d.%m.%y %H"}, berlin), AmbiguousTime);

  const auto refuses = [](const std::string& text, const std::string& format) {
    CHECK_THROWS_AS_MESSAGE(in_utc(text, {.format = format}), Error, text);
  };
  refuses("31.4.24", "%d.%m.%y");
  refuses("13.5.24", "%d.%m.%Y");
  refuses("2024-05-13 130", "%F %H%M");
  refuses("2024-05-13 08:00:60", "%F %T");
  refuses("infinite-future", "%F");
  refuses("2024-05-13 08:05", "%F %H:%m");
  refuses("2024-05-13 08:05", "%F %I:%M");
  refuses("2024-05-13 08:05 PM", "%F %R %p");
  refuses("2024-05-13 08:05 EST", "%F %R %Z");
  refuses("2024 19", "%Y %U");
  refuses("2024 13", "%Y %d");
}

TEST_CASE("numbers and clock times count from an origin") {
  const std::string berlin = "Europe/Berlin";
  const TimeConventions serial{.epoch_digits = 0, .epoch_unit = 24h, .origin = "1899-12-30"};
  CHECK(in_utc("45425.5", serial, berlin) == "2024-05-13T10:00:00Z");
  CHECK(in_utc("45305.5", serial, berlin) == "2024-01-14T11:00:00Z");
  CHECK(in_utc("45425.333333333336", serial) == "2024-05-13T08:00:00Z");
  CHECK_THROWS_AS(in_utc("45592.1", serial, berlin), AmbiguousTime);
  CHECK_THROWS_AS(in_utc("1e20", serial), Error);
  CHECK(in_utc("737280000.5", {.epoch_digits = 0, .origin = "2001-01-01T00:00Z"}, berlin) ==
        "2024-05-13T08:00:00.500Z");
  CHECK_THROWS_AS(in_utc("737280000", {.origin = "2001-01-01"}), AmbiguousTime);
  CHECK(in_utc("00:45", {.origin = "2024-05-13 15:00"}, berlin) == "2024-05-13T13:45:00Z");
  const Time evening = Zone{}.parse_time("2024-05-20T22:00Z");
  CHECK(in_utc("06:00", {.origin = "2024-05-13", .after = evening}) == "2024-05-21T06:00:00Z");
  CHECK_THROWS_AS(in_utc("1.71561E+09"), Error);
}

TEST_CASE("every instant reads back from its text") {
  std::mt19937_64 random{1};
  std::uniform_int_distribution<std::int64_t> any{earliest_time.time_since_epoch().count(),
                                                  latest_time.time_since_epoch().count()};
  for (const char* name : {"UTC", "Asia/Kathmandu", "America/St_Johns", "Pacific/Kiritimati"}) {
    const Zone zone{name};
    for (int i = 0; i < 2000; ++i) {
      const Time time = i == 0 ? earliest_time : i == 1 ? latest_time : Time{Duration{any(random)}};
      REQUIRE_MESSAGE((zone.parse_time(zone.format(time)) == time), zone.format(time));
    }
  }
}

TEST_CASE("intervals") {
  const Zone zone{"Europe/Paris"};
  const Time present = zone.parse_time("2021-06-15T12:00");
  const auto span = [&](std::string_view text) {
    const Interval interval = zone.parse_interval(text, present);
    return zone.format(interval.from) + ' ' + zone.format(interval.to);
  };
  CHECK(span("2021-03-28") == "2021-03-28T00:00:00+01:00 2021-03-28T23:59:59.999999+02:00");
  CHECK(span("2020-02") == "2020-02-01T00:00:00+01:00 2020-02-29T23:59:59.999999+01:00");
  CHECK(span("yesterday..now") == "2021-06-14T00:00:00+02:00 2021-06-15T12:00:00+02:00");
  CHECK(span("now-1y~1d") == "2020-06-14T12:00:00+02:00 2020-06-16T12:00:00+02:00");
  CHECK(span("..2020") == "0001-01-01T00:00:00Z 2020-12-31T23:59:59.999999+01:00");
  CHECK_THROWS_AS(span("2021..2020"), Error);
}

TEST_CASE("quantities") {
  CHECK((parse_duration("1d12h") == 36h));
  CHECK((parse_duration("1.5m") == 90s));
  CHECK(format_duration(90s) == "90s");
  CHECK(parse_distance("3nmi") == 5556);
  CHECK((parse_clock("8:00 pm") == 20h));
  for (const char* text : {"", "5", "-5m", "5x", "99999y"})
    CHECK_THROWS_AS(parse_duration(text), Error);
  for (const char* text : {"", "nan", "inf", "1e999", "0x10", "1 ", "+-1"})
    CHECK(!parse_number(text));
}

}  // namespace
}  // namespace stemdb
