#include <doctest/doctest.h>

#include <cmath>

#include "stemdb/syntax.h"

namespace stemdb {
namespace {

using namespace std::chrono_literals;

template <typename Pattern>
Pattern pattern_of(std::string_view text) {
  Schema schema;
  schema.add(Channel::symbol("who")).add(Channel::number("speed")).add(Channel::vector("at", 2));
  schema.add(Channel::bits("lit", 3)).add(Channel::geo("fix")).add(Channel::text("note"));
  schema.add(Channel{.name = "course", .kind = Kind::number, .period = parse_period("degrees")});
  return std::get<Pattern>(parse_term(text, schema).pattern);
}

TEST_CASE("labels are taken as they are") {
  CHECK(pattern_of<LabelTerm>("who=a=b..c~d").wanted == Labels{"a=b..c~d"});
  CHECK(pattern_of<LabelTerm>("who!=ann").unwanted == Labels{"ann"});
  CHECK(pattern_of<LabelTerm>("who=\\*").wanted == Labels{"*"});
  CHECK_NOTHROW(pattern_of<PresenceTerm>("who=*"));
}

TEST_CASE("ranges, boxes, bits and circles") {
  const Range open = pattern_of<BoxTerm>("speed=-2.5..").parts.at(0).value_or(Range{});
  CHECK((open.low == -2.5 && std::isinf(open.high)));
  const auto box = pattern_of<BoxTerm>("at=,80~5").parts;
  CHECK(!box.at(0));
  CHECK(box.at(1).value_or(Range{}).low == 75);
  CHECK(box.at(1).value_or(Range{}).high == 85);
  CHECK(pattern_of<BitsTerm>("lit=1?0").bits == std::vector<std::optional<bool>>{true, {}, false});
  const auto circle = pattern_of<GeoTerm>("fix=30.02,-32.58~2km");
  CHECK((circle.centre == GeoPoint{30.02, -32.58} && circle.radius == 2000));
}

TEST_CASE("a clock span may cross midnight") {
  const auto span = pattern_of<ClockTerm>("time_of_day=00:10~30m");
  CHECK((span.from == 23h + 40min && span.to == 40min));
}

TEST_CASE("weekdays, durations, ids and angles") {
  const auto range_of = [](std::string_view text) { return pattern_of<BoxTerm>(text).parts.at(0); };
  CHECK(pattern_of<LabelTerm>("_weekday=Saturday..mon,wed").wanted ==
        Labels{"sat", "sun", "mon", "wed"});
  CHECK(pattern_of<LabelTerm>("_weekday!=sun").unwanted == Labels{"sun"});
  CHECK(range_of("_duration=10m..") == Range{600, HUGE_VAL});
  CHECK(range_of("_duration=1h~1m") == Range{3540, 3660});
  CHECK(range_of("_id=..7") == Range{-HUGE_VAL, 7});
  CHECK(range_of("course=350..10") == Range{350, 10});
  CHECK(range_of("course=350..340~20") == Range{330, 720});
}

TEST_CASE("a term that does not fit its channel is refused") {
  for (const std::string text :
       {"who",       "=x",     "whom=x",     "speed=fast",     "speed=5..2",  "speed!=2",
        "speed=nan", "at=1",   "at=1,2,3",   "lit=10",         "fix=3",       "note=",
        "time=",     "who!=*", "_weekday=s", "_weekday=sat..", "_duration=5", "_id=1.5",
        "_id=3..2",  "_id!=3"}) {
    CHECK_THROWS_AS_MESSAGE(pattern_of<LabelTerm>(text), Error, text);
  }
}

}  // namespace
}  // namespace stemdb
