// Random counts give the groups that a plain loop over the events gives.
#include <cctz/time_zone.h>
#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "stemdb/store.h"
#include "tests/support/generator.h"
#include "tests/support/reference.h"
#include "tests/support/scratch.h"
#include "tests/support/small_blocks.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;
using Key = std::vector<std::optional<std::string>>;

/// The start of a day, week or month, and of the next.
Interval period_around(Time time, const CalendarPeriod& per, const std::string& zone_name) {
  cctz::time_zone zone;
  cctz::load_time_zone(zone_name, &zone);
  const cctz::civil_day day{cctz::convert(std::chrono::floor<std::chrono::seconds>(time), zone)};
  const cctz::civil_month month{day};
  if (per.months == 1) return {cctz::convert(month, zone), cctz::convert(month + 1, zone)};
  const cctz::civil_day first =
      per.length == 24h ? day : cctz::prev_weekday(day + 1, cctz::weekday::monday);
  return {cctz::convert(first, zone), cctz::convert(first + per.length / 24h, zone)};
}

void end_at_next(std::vector<Event>& in_order, const std::string& actor, Duration gap) {
  for (auto event = in_order.begin(); event != in_order.end(); ++event) {
    const Labels own = labels_of(*event, actor);
    const auto next = std::find_if(event + 1, in_order.end(), [&](const Event& later) {
      return actor == "*" || std::ranges::find_first_of(own, labels_of(later, actor)) != own.end();
    });
    if (!event->end && next != in_order.end())
      event->end = event->time + std::min(next->time - event->time, gap);
  }
}

std::vector<Key> keys_of(const Event& event, const std::vector<std::string>& by) {
  std::vector<Key> keys(1);
  for (const std::string& channel : by) {
    const Labels labels = labels_of(event, channel);
    for (const Key& key : std::exchange(keys, {})) {
      if (labels.empty()) keys.emplace_back(key).emplace_back();
      for (const std::string& label : labels) keys.emplace_back(key).emplace_back(label);
    }
  }
  return keys;
}

struct Gathered {
  std::uint64_t events = 0;
  std::vector<Interval> pieces;
  bool lasting = false;
  std::vector<double> speeds;
};

std::map<std::pair<Key, std::optional<Time>>, Gathered> gather(const Schema& schema,
                                                               const std::vector<Event>& all,
                                                               const Counting& counting) {
  std::vector<Event> events = reference_select(schema, all, {});
  if (counting.until_next)
    end_at_next(events, *counting.until_next, counting.gap.value_or(Duration::max()));
  Interval window;
  if (const auto* cued = counting.where.terms.empty()
                             ? nullptr
                             : std::get_if<Interval>(&counting.where.terms[0].pattern)) {
    window = *cued;
    if (window.to.time_since_epoch() % 1s == 999'999us || window.to.time_since_epoch() % 1s == -1us)
      window.to += 1us;
  }
  std::map<std::pair<Key, std::optional<Time>>, Gathered> groups;
  for (const Event& event : reference_select(schema, events, {.where = counting.where})) {
    const Interval whole{std::max(event.time, window.from),
                         std::min(event.end.value_or(event.time), window.to)};
    for (Time from = whole.from; from == whole.from || from < whole.to;) {
      const Interval period =
          counting.per ? period_around(from, *counting.per, schema.zone) : Interval{};
      const bool starts = period.from <= event.time;
      if (!starts && whole.to == period.from) break;
      for (const Key& key : keys_of(event, counting.by)) {
        Gathered& group = groups[{key, counting.per ? std::optional{period.from} : std::nullopt}];
        group.pieces.push_back({from, std::min(whole.to, period.to)});
        group.lasting = group.lasting || event.end;
        group.events += starts ? 1 : 0;
        if (starts && event.has("speed")) group.speeds.push_back(event.number("speed"));
      }
      from = period.to;
    }
  }
  return groups;
}

void check_group(const Group& group, Gathered& expected) {
  std::ranges::sort(expected.pieces, {}, &Interval::from);
  Duration covered{};
  Time until = expected.pieces[0].from;
  for (const Interval& piece : expected.pieces) {
    covered += std::max(piece.to, until) - std::max(piece.from, until);
    until = std::max(until, piece.to);
  }
  REQUIRE(group.events == expected.events);
  REQUIRE(group.covered == (expected.lasting ? std::optional{covered} : std::nullopt));
  REQUIRE(group.first == expected.pieces[0].from);
  REQUIRE(group.last == until);
  const auto& speeds = expected.speeds;
  REQUIRE(group.of[0].has_value() == !speeds.empty());
  if (speeds.empty()) return;
  const Summary summary = group.of[0].value_or(Summary{});
  REQUIRE(summary.least == std::ranges::min(speeds));
  REQUIRE(summary.greatest == std::ranges::max(speeds));
  const double mean =
      std::accumulate(speeds.begin(), speeds.end(), 0.0) / static_cast<double>(speeds.size());
  REQUIRE(std::abs(summary.mean - mean) <=
          1e-9 * (std::abs(summary.least) + std::abs(summary.greatest)) + 1e-300);
}

TEST_CASE("counts of random stores") {
  for (std::uint64_t seed = 0; seed < (long_tests() ? 1500 : 30); ++seed) {
    CAPTURE(seed);
    Generator random{seed};
    const Scratch scratch;
    Store store = Store::open(scratch / "s.stem", random.schema());
    std::vector<Event> events;
    for (const std::size_t count : {300, 40, 3}) {
      append_to_both(store, events, random.events(count));
      if (count == 300) rebuild_with_small_blocks(store, seed % 2 == 0 ? 20 : 200, 4);
    }
    for (int question = 0; question < 10; ++question) {
      CAPTURE(question);
      Counting counting{.of = {"speed"}};
      if (random.chance(0.6)) counting.where = random.filter(events);
      for (const char* channel : {"activity", "objects"}) {
        if (random.chance(0.5)) counting.by.emplace_back(channel);
      }
      if (random.chance(0.6))
        counting.per =
            std::array<CalendarPeriod, 3>{{{24h}, {7 * 24h}, {.months = 1}}}[random.below(3)];
      if (random.chance(0.3))
        counting.until_next = std::array{"activity", "objects", "*"}[random.below(3)];
      if (counting.until_next && random.chance(0.5)) counting.gap = 2s;
      auto expected = gather(store.schema(), events, counting);
      std::vector<Group> groups = store.count(counting);
      REQUIRE(groups.size() == expected.size());
      for (const Group& group : groups)
        check_group(group, expected.at({group.labels, group.period}));

      counting.k = random.below(6);
      std::ranges::stable_sort(groups, std::greater{}, &Group::events);
      groups.resize(std::min(groups.size(), *counting.k));
      REQUIRE(store.count(counting) == groups);
    }
  }
}

}  // namespace
}  // namespace stemdb::testing
