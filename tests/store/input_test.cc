// Bad schemas, events, batches and cues are refused by name, and change nothing.
#include <cmath>

#include "stemdb/limits.h"
#include "stemdb/store.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;
constexpr ErrorCode invalid = ErrorCode::invalid_argument;

struct WithEveryKind {
  Scratch scratch;
  Schema schema = Schema{}
                      .add(Channel::symbol("activity"))
                      .add(Channel::set("objects"))
                      .add(Channel::number("speed"))
                      .add(Channel::vector("position", 2))
                      .add(Channel::embedding("embedding", 2))
                      .add(Channel::bits("flags", 2))
                      .add(Channel::geo("location"))
                      .add(Channel::text("note"));
  Store store = Store::open(scratch / "a.stem", schema);
};

TEST_CASE_FIXTURE(WithEveryKind, "a refused event leaves no trace, and the writer goes on") {
  const auto with = [](std::string_view channel, Value value) {
    return Event{Time{}}.set("activity", "refused").set(channel, std::move(value));
  };
  const std::vector<std::pair<Event, std::string>> cases{
      {with("speed", NAN), "'speed' is nan"},
      {with("position", Vector{1, HUGE_VAL}), "'position' is inf"},
      {with("position", Vector{1, 2, 3}), "'position' has 2 parts, but was given 3"},
      {with("embedding", Vector{1e39, 0}), "too large for float32"},
      {with("flags", Vector{0, 2}), "a bit is 0 or 1"},
      {with("location", GeoPoint{91, 0}), "latitude from -90 to 90"},
      {with("speed", "fast"), "'speed' is a number channel, but was given a string"},
      {with("note", Labels{"a"}), "was given a set of labels"},
      {with("objects", Labels{"\xFF"}), "not UTF-8"},
      {with("objects", std::string(limits::label_bytes + 1, 'x')), "the limit is 4096"},
      {Event{Time{1s}, Time{}}, "ends before it starts"},
      {Event{latest_time + 1us}, "years 1 to 9999"},
  };
  Writer writer = store.write();
  for (const auto& bad : cases)
    check_refused(invalid, bad.second, [&] { writer.append(bad.first); });
  check_refused(ErrorCode::not_found, "did you mean 'position'",
                [&] { writer.append(with("Positon", 1.0)); });
  CHECK(writer.append(Event{Time{}}).id == 1);
  writer.commit();
  CHECK(store.size() == 1);
  CHECK_FALSE(store.has_label("activity", "refused"));
  check_refused(invalid, "write is over", [&] { writer.append(Event{Time{}}); });
}

TEST_CASE_FIXTURE(WithEveryKind, "a bad batch is refused whole, with the index of its row") {
  const std::vector<std::pair<BatchColumn, std::string>> cases{
      {{.channel = "speed", .numbers = {1, NAN}}, "at index 1 of the batch, 'speed' is nan"},
      {{.channel = "position", .numbers = {1, 2}}, "2 numbers for 'position', but needs 4"},
      {{.channel = "activity", .labels = {"a"}, .codes = {0, 1}}, "code 1, but only 1 labels"},
      {{.channel = "objects", .labels = {"a"}, .codes = {0}, .sizes = {1, 1}}, "1 codes"},
      {{.channel = "speed", .present = {1}, .numbers = {1, 2}}, "presence flags"},
  };
  for (const auto& bad : cases) {
    check_refused(invalid, bad.second, [&] {
      store.append(Batch{.times = {Time{}, Time{}}, .columns = {bad.first}});
    });
  }
  CHECK(store.size() == 0);

  store.append(Batch{
      .times = {Time{}, Time{}},
      .columns = {
          {.channel = "speed", .present = {0, 1}, .numbers = {NAN, 2}},
          {.channel = "activity", .present = {0, 1}, .labels = {"unused", "a"}, .codes = {7, 1}}}});
  CHECK(store.get(1).value_or(Event{}.set("speed", 0.0)).values.empty());
  CHECK_FALSE(store.has_label("activity", "unused"));
}

TEST_CASE_FIXTURE(WithEveryKind, "a bad cue is refused even by an empty store") {
  const std::vector<std::pair<Cue, std::string>> cases{
      {Cue{}, "no term"},
      {Cue{}.near("speed", NAN), "not a finite number"},
      {Cue{}.within("speed", 2, 1), "runs backwards"},
      {Cue{}.near("position", 1), "has 1 part, but the channel has 2"},
      {Cue{}.near("embedding", {0.0, 0.0}), "no direction"},
      {Cue{}.near("location", {95, 0}, 0), "latitude"},
      {Cue{}.is("speed", "fast"), "must be a number or a range"},
      {Cue{}.is("note", "x"), "must be words"},
      {Cue{}.near("speed", 1).near("speed", 2), "two terms for 'speed'"},
      {Cue{}.during(Time{1s}, Time{}), "ends before it starts"},
      {Cue{}.time_of_day(0h, 24h), "before 24:00"},
      {Cue{}.has("speed").weight("speed", -1), "weight of 'speed'"},
      {Cue{}.has("speed").weight("speed", 0), "every weight is 0"},
      {Cue{}.has("speed").weight("position", 2), "which the cue does not score"},
      {Cue{}.has("speed").vigilance("speed", 2), "vigilance of 'speed'"},
      {Cue{}.has("speed").scale("speed", {0}), "above 0"},
      {Cue{}.has("activity").scale("activity", {1}), "has no scale"},
      {Cue{}.has("speed").at_least(NAN), "minimum score"},
      {Cue{}.has("speed").distinct("speed"), "a symbol, a set or a field"},
      {Cue{}.has("speed").apart(-1s), "negative"},
  };
  for (const auto& bad : cases)
    check_refused(invalid, bad.second, [&] { return store.recall(bad.first); });
  check_refused(invalid, "ends before it starts", [&] { return store.between(Time{1s}, Time{}); });
  check_refused(ErrorCode::not_found, "no event with id 9", [&] { return store.around(9, 1, 1); });
}

TEST_CASE("an unknown name gets a hint that fits it") {
  const Schema schema = Schema{}.add(
      Channel{.name = "position", .kind = Kind::vector, .dimensions = 2, .columns = {"x", "y"}});
  check_refused(ErrorCode::not_found, "went into 'position'", [&] { return schema.channel("x"); });
  check_refused(ErrorCode::not_found, "has time, time_of_day, position",
                [&] { return schema.channel("z"); });
}

TEST_CASE_FIXTURE(WithEveryKind, "a bad schema creates nothing and changes nothing") {
  const std::vector<std::pair<Schema, std::string>> cases{
      {Schema{}.add(Channel::symbol("time")), "reserved"},
      {Schema{}.add(Channel::symbol("_id")), "must not start with _"},
      {Schema{}.add(Channel::symbol("a\x1B")), "control character"},
      {Schema{}.add(Channel::symbol("a")).add(Channel::set("a")), "used twice"},
      {Schema{}.add(Channel::vector("v", limits::dimensions + 1)), "from 1 to 16384"},
      {Schema{}.add(Channel::vector("v", 3, {1, 2})), "takes 1 or 3"},
      {Schema{.zone = "/etc/localtime"}, "unknown time zone"},
  };
  for (const auto& bad : cases)
    check_refused(invalid, bad.second, [&] { Store::open(scratch / "b.stem", bad.first); });
  CHECK_FALSE(std::filesystem::exists(scratch / "b.stem"));

  const Schema clashing = Schema{}.add(Channel::set("new")).add(Channel::vector("position", 3));
  check_refused(invalid, "has 'position' as a vector of 2 float64",
                [&] { Store::open(scratch / "a.stem", clashing); });
  CHECK(store.schema() == schema);
}

}  // namespace
}  // namespace stemdb::testing
