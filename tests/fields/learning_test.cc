// Fields learn the same nodes however the events arrive, and only from writes that commit.
#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <limits>

#include "stemdb/error.h"
#include "stemdb/nodes.h"
#include "stemdb/store.h"
#include "tests/fields/random_world.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

struct Learned {
  explicit Learned(const Reader& reader) {
    for (const Event& event : reader.select()) placements[event.id] = event.nodes;
    for (const Field& field : reader.schema().fields)
      nodes.push_back(Nodes(reader, field.name).list());
  }

  bool operator==(const Learned&) const = default;

  std::map<EventId, decltype(Event::nodes)> placements;
  std::vector<std::vector<Node>> nodes;
};

void append_in_child(const std::filesystem::path& path, std::span<const Event> events) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      Store::open(path).append(events);
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  REQUIRE(status == 0);
}

Schema one_number(std::vector<double> scale, double vigilance) {
  return Schema{}.add(Channel::number("x", std::move(scale))).add(Field{"f", {"x"}, {vigilance}});
}

NodeId node_for(Store& store, double x) {
  return store.append(Event{Time{}}.set("x", x)).placements.at(0).node;
}

}  // namespace

TEST_CASE("nodes do not depend on how the events arrived") {
  for (std::uint64_t seed = 0; seed < (long_tests() ? 100 : 8); ++seed) {
    CAPTURE(seed);
    RandomWorld world(seed);
    const std::vector<Event> all = world.events(200);
    const std::span events{all};
    const Scratch scratch;
    Store whole = Store::open(scratch / "whole.stem", world.schema());
    whole.append(events);
    const Learned expected(whole);

    const auto path = scratch / "pieces.stem";
    for (const Event& event : events.first(10)) Store::open(path, world.schema()).append(event);
    append_in_child(path, events.subspan(10, 60));
    Store pieces = Store::open(path);
    for (const Event& event : events.subspan(70, 30)) pieces.append(event);
    {
      Writer abandoned = pieces.write();
      for (const Event& event : world.events(50)) abandoned.append(event);
    }
    pieces.append(events.subspan(100));
    CHECK(Learned(pieces) == expected);

    Schema without_fields = world.schema();
    without_fields.fields.clear();
    Store later = Store::open(scratch / "later.stem", without_fields);
    later.append(events.first(80));
    later.add_field(world.schema().fields[0]);
    Writer writer = later.write();
    for (const Event& event : events.subspan(80, 40)) writer.append(event);
    writer.add_field(world.schema().fields[1]);
    for (const Event& event : events.subspan(120)) writer.append(event);
    writer.commit();
    CHECK(Learned(later) == expected);
  }
}

TEST_CASE("a field added to many shuffled events learns them in id order") {
  RandomWorld world(3);
  const std::vector<Event> events = world.events(20'000);
  Schema schema = world.schema();
  schema.fields = {{"f", {"vector", "set"}, {0.8}}};
  const Scratch scratch;
  Store online = Store::open(scratch / "online.stem", schema);
  online.append(events);

  const Field field = std::exchange(schema.fields, {}).front();
  Store later = Store::open(scratch / "later.stem", schema);
  later.append(events);
  later.add_field(field);
  CHECK(Learned(later) == Learned(online));
  CHECK(Nodes(later, "f").size() > 1000);
}

TEST_CASE("a node counts its events, and a snapshot keeps its nodes") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", one_number({10}, 0.8));
  store.append(Event{Time{5s}}.set("x", 1));
  const Nodes before(store, "f");
  store.append(Event{Time{9s}}.set("x", 2));
  store.append(Event{Time{1s}}.set("x", 7));
  store.append(Event{Time{2s}}.set("x", 1.5));

  CHECK(before.list() == std::vector{Node{0, 1, Time{5s}, Time{5s}, {{"x", Box{{1, 1}}}}}});
  const Nodes after(store, "f");
  CHECK(after.get(0) == Node{0, 3, Time{2s}, Time{9s}, {{"x", Box{{1, 2}}}}});
  CHECK_FALSE(after.get(2));
  std::vector<EventId> members;
  for (const Event& event : after.events(0)) members.push_back(event.id);
  CHECK(members == std::vector<EventId>{4, 1, 2});
  CHECK_THROWS_AS((void)after.events(2), Error);
}

TEST_CASE("an event with none of a field's channels gets no node") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", one_number({1}, 0.9));
  node_for(store, 0);
  const Appended appended = store.append(Event{Time{}});
  CHECK(appended.placements.empty());
  CHECK(store.get(appended.id).value_or(Event{}).nodes.empty());
  CHECK(Nodes(store, "f").list().at(0).events == 1);
}

TEST_CASE("a field keeps the scales with which it learned its first event") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", one_number({5}, 0.9));
  Writer writer = store.write();
  writer.append(Event{Time{}});
  writer.set_scale("x", {100});
  writer.append(Event{Time{}}.set("x", 0));
  writer.set_scale("x", {1});
  CHECK(writer.append(Event{Time{}}.set("x", 5)).placements.at(0).node == 0);
  writer.commit();
  CHECK(node_for(store, 9) == 0);
  CHECK(node_for(store, 11) == 1);
}

TEST_CASE("a field is refused until its channels have scales or values") {
  const Scratch scratch;
  const auto path = scratch / "s.stem";
  const Schema open_scale = one_number({}, 0.9);
  CHECK_THROWS_WITH(Store::open(path, open_scale),
                    doctest::Contains("needs a scale for channel 'x'"));
  CHECK_FALSE(std::filesystem::exists(path));

  Store store = Store::open(path, Schema{.channels = open_scale.channels});
  Writer writer = store.write();
  CHECK_THROWS_WITH(writer.extend(Schema{open_scale}.add(Channel::symbol("y"))),
                    doctest::Contains("needs a scale"));
  CHECK(writer.schema() == store.schema());
  for (const double x : {0, 5, 100}) writer.append(Event{Time{}}.set("x", x));
  writer.add_field(open_scale.fields[0]);
  writer.append(Event{Time{}}.set("x", 1000));
  writer.commit();
  CHECK(store.schema().channel("x").scale.empty());
  CHECK(Nodes(store, "f").recall(Cue{}.near("x", 0)).at(0).matches.at(0).scale == Vector{100});
  CHECK(Nodes(Store::open(path, open_scale), "f").size() == 3);
}

TEST_CASE("a refused event teaches nothing") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", one_number({1}, 0.9));
  const std::vector events{Event{Time{}}.set("x", 1), Event{Time{}}.set("x", "one")};
  CHECK_THROWS_AS(store.append(events), Error);
  Writer writer = store.write();
  CHECK_THROWS_AS(writer.append(Batch{.times = {Time{}, Time{}},
                                      .columns = {{.channel = "x", .numbers = {2, HUGE_VAL}}}}),
                  Error);
  writer.append(Event{Time{}}.set("x", 3));
  writer.commit();
  CHECK(Nodes(store, "f").list() == std::vector{Node{0, 1, Time{}, Time{}, {{"x", Box{{3, 3}}}}}});
}

TEST_CASE("values need no range") {
  const double huge = std::numeric_limits<double>::max();
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", one_number({0.5}, 0.5));
  const std::vector<double> values{0, 1e15, -1e15, 1e300, huge, -huge};
  for (NodeId id = 0; id < values.size(); ++id) CHECK(node_for(store, values[id]) == id);
  for (NodeId id = 0; id < values.size(); ++id) CHECK(node_for(store, values[id] + 0.25) == id);
  CHECK(node_for(store, 1e15 - 0.125) == values.size());

  Store lax = Store::open(scratch / "lax.stem", one_number({0.5}, 0));
  for (const double value : values) CHECK(node_for(lax, value) == 0);
}

TEST_CASE("time of day is an arc on the local clock, which may cross midnight") {
  const Scratch scratch;
  const Schema schema{.fields = {{"f", {"time_of_day"}, {0.9}}}, .zone = "Europe/Berlin"};
  Store store = Store::open(scratch / "s.stem", schema);
  const Time winter = std::chrono::sys_days{2021y / 1 / 10};
  const Time summer = std::chrono::sys_days{2021y / 7 / 10};
  for (const Time time : {winter + 23h + 30min, summer + 21h, winter + 1h})
    store.append(Event{time});
  const auto nodes = Nodes(store, "f").list();
  REQUIRE(nodes.size() == 2);
  CHECK(nodes[0].extents.at("time_of_day") == Extent{ClockTerm{23h, 30min}});
  CHECK(nodes[1].extents.at("time_of_day") == Extent{ClockTerm{2h, 2h}});
}

TEST_CASE("a cosine vector is learned by its direction") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem",
                            Schema{}.add(Channel::embedding("e", 2)).add(Field{"f", {"e"}}));
  const auto node_of = [&](double x, double y) {
    return store.append(Event{Time{}}.set("e", {x, y})).placements.at(0).node;
  };
  CHECK(node_of(3, 4) == 0);
  CHECK(node_of(300, 410) == 0);
  CHECK(node_of(-3, 4) == 1);
  CHECK(Nodes(store, "f").complete(Cue{}.near("e", {-30, 40})).nodes == std::vector<NodeId>{1});
}

}  // namespace stemdb::testing
