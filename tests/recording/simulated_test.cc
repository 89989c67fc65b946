// Times that count seconds from zero.
#include <cmath>

#include "stemdb/episodes.h"
#include "stemdb/syntax.h"
#include "tests/support/household.h"
#include "tests/support/refusal.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

TEST_CASE("simulated times are read and written as seconds") {
  const Zone zone{simulated_zone};
  for (const auto& [text, time] :
       std::vector<std::pair<std::string, Duration>>{{"0", 0s},
                                                     {"100", 100s},
                                                     {"2021", 2021s},
                                                     {"0.000001", 1us},
                                                     {"-0.5", -500ms},
                                                     {"1700000000.25", 1'700'000'000'250ms}}) {
    CHECK(zone.format(Time{time}) == text);
    CHECK(zone.parse_time(text) == Time{time});
    CHECK(zone.parse_interval(text) == Interval{Time{time}, Time{time}});
  }
  CHECK(zone.parse_time("0.29999999999999993") == Time{300ms});
  CHECK(zone.parse_time("1e-05") == Time{10us});
  CHECK(zone.parse_time("1,5") == Time{1500ms});
  CHECK(zone.parse_time("1d2h") == Time{26h});
  CHECK(zone.parse_time("1500", {.epoch_digits = 3}) == Time{1500ms});
  CHECK(zone.parse_interval("1.5..2m") == Interval{Time{1500ms}, Time{2min}});
  CHECK(zone.parse_interval("60~5") == Interval{Time{55s}, Time{65s}});
  for (const char* text : {"2021-01-01", "now", "today", "1,500", "nan"})
    check_refused(ErrorCode::invalid_argument, "seconds from zero",
                  [&] { return zone.parse_interval(text); });
  check_refused(ErrorCode::invalid_argument, "too far", [&] { return zone.parse_time("1e30"); });
}

TEST_CASE("simulated periods run from zero, and there is no calendar") {
  Store store = Store::in_memory({.zone = simulated_zone});
  store.append(Batch{.times = {from_seconds(0), Time{6 * 24h}, Time{7 * 24h}}});
  const auto weeks = store.count({.per = {{7 * 24h}}});
  REQUIRE(weeks.size() == 2);
  CHECK(weeks[0].events == 2);
  CHECK(to_seconds(*weeks[1].period) == 604'800);

  const auto refuses = [&](const char* message, const Counting& counting) {
    check_refused(ErrorCode::invalid_argument, message, [&] { return store.count(counting); });
  };
  refuses("no months", {.per = {{.months = 1}}});
  refuses("no weekdays", {.where = Cue{}.weekday(std::chrono::Monday, std::chrono::Friday)});
  refuses("cannot be converted", {.per = {{24h}}, .zone = "UTC"});
  check_refused(ErrorCode::invalid_argument, "",
                [&] { store.append(Event{from_seconds(std::nan(""))}); });
}

TEST_CASE("in a simulation, the day of the latest event is still going on") {
  Schema schema = household_schema();
  schema.zone = simulated_zone;
  Store store = Store::in_memory(schema);
  for (Event event : household_events(0, 4)) {
    event.time -= household_day(0).time_since_epoch();
    event.end.reset();
    store.append(event);
  }
  Episodes episodes{store};
  CHECK(episodes.learn(household_layout(), {.max_states = 2}).episodes == 6);
  CHECK(episodes.consolidate().unfinished == 2);
}

}  // namespace
}  // namespace stemdb::testing
