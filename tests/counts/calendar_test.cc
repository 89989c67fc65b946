// Periods where the clocks change, and the limits and refusals of a count.
#include <doctest/doctest.h>

#include "stemdb/store.h"
#include "stemdb/syntax.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

std::string period_text(const std::string& zone_name, const char* time, const char* per) {
  const Zone zone{zone_name};
  const Interval period = zone.period_at(zone.parse_time(time), parse_calendar_period(per));
  return zone.format(period.from) + " " + format_duration(period.to + 1us - period.from);
}

TEST_CASE("periods follow the calendar") {
  CHECK(period_text("Europe/Prague", "2024-10-27T12:00", "day") == "2024-10-27T00:00:00+02:00 25h");
  CHECK(period_text("Europe/Prague", "2024-10-27T02:30+01:00", "hour") ==
        "2024-10-27T02:00:00+01:00 1h");
  CHECK(period_text("Europe/Prague", "2024-03-31T04:00", "6h") == "2024-03-31T00:00:00+01:00 5h");
  CHECK(period_text("Asia/Kolkata", "2024-01-01T10:20", "hour") == "2024-01-01T10:00:00+05:30 1h");
  CHECK(period_text("America/Sao_Paulo", "2017-10-15T12:00", "day") ==
        "2017-10-15T01:00:00-02:00 23h");
  CHECK(period_text("America/St_Johns", "2005-10-29T23:30-03:30", "day") ==
        "2005-10-30T00:00:00-02:30 25h");
  CHECK(period_text("Pacific/Apia", "2011-12-31T12:00", "week") == "2011-12-26T00:00:00-10:00 6d");
  CHECK(period_text("UTC", "1969-12-31", "week") == "1969-12-29T00:00:00Z 7d");
  CHECK(period_text("UTC", "2024-02-29", "quarter") == "2024-01-01T00:00:00Z 91d");
  CHECK(period_text("UTC", "2024-02-29", "10y") == "2020-01-01T00:00:00Z 3653d");
  CHECK(period_text("Pacific/Kiritimati", "9999-12-31T23:00Z", "year") ==
        "9999-12-31T10:00:00Z 14h");
  for (const char* text : {"", "fortnight", "1.5mo", "1y2d", "0", "0mo"})
    CHECK_THROWS_AS(period_text("UTC", "2024-02-29", text), Error);
}

TEST_CASE("counts of nodes, angles and durations, and those that are refused") {
  const Scratch scratch;
  Schema schema = Schema{}.add(Channel::symbol("who")).add(Channel::number("x", {1}));
  schema.add(Channel{.name = "heading", .kind = Kind::number, .period = {360}})
      .add(Field{"spot", {"x"}});
  Store store = Store::open(scratch / "s.stem", schema);
  CHECK(store.count().empty());
  std::vector<Event> events;
  events.reserve(12);
  for (int i = 0; i < 12; ++i)
    events.push_back(Event{Time{}, Time{i * 1s}}.set("x", i).set("heading", i % 2 == 0 ? 350 : 30));
  store.append(events);
  store.append(Event{Time{}});

  const auto spots = store.count({.by = {"spot"}});
  REQUIRE(spots.size() == 13);
  CHECK(spots[2].labels[0] == "2");
  CHECK(spots[11].labels[0] == "11");
  CHECK(spots[12].labels[0] == std::nullopt);
  const Group all = store.count({.of = {"heading", "_duration"}}).at(0);
  CHECK(all.covered == 11s);
  CHECK(all.of[0].value_or(Summary{}).mean == doctest::Approx(10));
  CHECK(all.of[1] == Summary{0, 5.5, 11});
  CHECK(store.count({.per = {{24h}}, .zone = "Asia/Tokyo"})[0].period == Time{-9h});

  const auto refused = [&](const std::string& message, const Counting& counting) {
    check_refused(ErrorCode::invalid_argument, message, [&] { return store.count(counting); });
  };
  refused("which 'x' is not", {.by = {"x"}});
  refused("twice", {.by = {"who", "who"}});
  refused("only a number", {.of = {"who"}});
  refused("until_next", {.gap = 1s});
  refused("more than 4194304 groups", {.per = {{1us}}});
}

}  // namespace
}  // namespace stemdb::testing
