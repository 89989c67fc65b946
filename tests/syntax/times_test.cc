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
