// Replacing and deleting within a write, beside fields and episodes; and what a scope keeps apart.
#include <doctest/doctest.h>

#include "stemdb/episodes.h"
#include "stemdb/nodes.h"
#include "stemdb/upkeep.h"
#include "tests/support/household.h"
#include "tests/support/reference.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

struct Home {
  Home() { make_household(path); }

  Scratch scratch;
  std::filesystem::path path = scratch / "home.stem";
};

TEST_CASE_FIXTURE(Home, "a replaced event changes its node, and its episode is made again") {
  Store store = Store::open(path);
  Episodes episodes{store};
  REQUIRE(episodes.consolidate().replaced == 0);
  Event event = drain(store.between(household_day(4), household_day(5))).at(5);
  const Appended replaced =
      store.replace(event.id, event.set("sensor", "alarm").set("position", {500, 500}));
  CHECK(replaced.id == event.id);
  CHECK(replaced.placements.at(0).novel);
  CHECK(drain(Nodes{store, "place"}.events(replaced.placements[0].node)).at(0).id == event.id);
  CHECK(check(path).faults.empty());
  CHECK(episodes.consolidate().replaced == 1);
  CHECK(episodes.consolidate().replaced == 0);

  store.replace(event.id, event.set("sensor", "tap"));
  CHECK(!store.has_label("sensor", "alarm"));
  CHECK(check(path).faults.empty());
}

TEST_CASE_FIXTURE(Home, "correcting text or an embedding leaves nodes, episodes and mems alone") {
  Store store = Store::open(path);
  Event event{household_day(30)};
  event.set("person", "ann")
      .set("sensor", "bell")
      .set("position", {700, 700})
      .set("note", "plumbre");
  const Appended first = store.append(event);
  Episodes episodes{store};
  episodes.consolidate();
  episodes.pin(episodes.list().back().id);
  const std::string before = picture_of(store);
  const Appended second =
      store.replace(first.id, Event{event}.set("note", "plumber").set("sound", {1, 2, 3}));
  CHECK(
      (second.placements.at(0).node == first.placements.at(0).node && !second.placements[0].novel));
  CHECK(store.recall_ids(Cue{}.words("note", "plumber")) == std::vector{first.id});
  store.replace(first.id, event);
  CHECK(picture_of(store) == before);
  CHECK(check(path).faults.empty());
}

TEST_CASE("a scope is not told the labels that others' dropped events keep") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s", {{Channel::symbol("user"), Channel::symbol("activity"),
                                             Channel::symbol("sensor")}});
  std::vector<Event> events;
  events.reserve(500);
  for (int i = 0; i < 500; ++i) {
    events.emplace_back(household_day(i / 100) + std::chrono::minutes{i % 100})
        .set("user", "u" + std::to_string(i % 50))
        .set("activity", i % 100 < 50 ? "wait" : "leave")
        .set("sensor", "clinic" + std::to_string(i % 50 / 2));
  }
  store.append(events);
  Episodes episodes{store};
  episodes.learn({.observed = "sensor", .goals = {"activity"}});
  episodes.consolidate({.drop_events = true});
  const Selection theirs{.where = Cue{}.is("user", "nobody")};
  CHECK(!delete_events(store, {.selection = theirs, .preview = true}).kept_labels.empty());
  Store own = store.scoped({{"user", "nobody"}});
  CHECK(delete_events(own, {.selection = Selection{}, .preview = true}).kept_labels.empty());
}

TEST_CASE_FIXTURE(Home, "a refused correction leaves the writer as it was") {
  Store store = Store::open(path);
  const std::string before = picture_of(store);
  const Event event = drain(store.select()).at(0);
  Writer writer = store.write();
  check_refused(ErrorCode::not_found, "no event with id 1", [&] { writer.replace(1, event); });
  check_refused(ErrorCode::invalid_argument, "was given a string",
                [&] { writer.replace(event.id, Event{event}.set("power", "high")); });
  check_refused(ErrorCode::not_found, "no event", [&] {
    delete_events(writer, {.ids = {event.id, 1}});
  });
  check_refused(ErrorCode::invalid_argument, "not for deleting", [&] {
    delete_events(writer, {.selection = Selection{.where = Cue{}.latest("person")}});
  });
  CHECK(delete_events(writer, {.ids = {event.id}, .preview = true}).events == 1);
  writer.commit();
  CHECK(picture_of(store) == before);
}

TEST_CASE("a correction sees records that a large write has staged") {
  const Scratch scratch;
  Store store =
      Store::open(scratch / "s", {{Channel::symbol("name"), Channel::embedding("look", 4096)}});
  Writer writer = store.write();
  Vector look(4096);
  const auto append_many = [&] {
    for (int i = 0; i < 1600; ++i) {
      for (std::size_t part = 0; part < look.size(); ++part)
        look[part] = (i + 1) * (part + 7) % 8191 / 7.0;
      writer.append(Event{Time{}}.set("name", i == 0 ? "first" : "other").set("look", look));
    }
  };
  append_many();
  const Snapshot early = writer.snapshot();
  writer.replace(1, Event{Time{}}.set("name", "corrected"));
  append_many();
  writer.commit();
  CHECK(early.get(1).value_or(Event{}).label("name") == "first");
  CHECK(store.get(1).value_or(Event{}).label("name") == "corrected");
  CHECK(check(scratch / "s").faults.empty());
}

TEST_CASE_FIXTURE(Home, "a scope reads as if there were no other events") {
  Store store = Store::open(path);
  const Store own = store.scoped({{"person", "ann"}});
  const std::vector<Event> events = drain(store.select({.where = Cue{}.is("person", "ann")}));
  const EventId other = events[0].id + 1;
  CHECK(own.size() == events.size());
  CHECK(own.info().events == events.size());
  CHECK(own.info().span.value_or(Interval{}).to == events.back().end);
  CHECK(drain(own.snapshot().select()) == events);
  CHECK(own.around(events[1].id, 1, 1) == std::vector(events.begin(), events.begin() + 3));
  CHECK(own.count({.by = {"person"}}).size() == 1);
  CHECK((store.get(other) && !own.get(other)));
  CHECK((own.has_label("person", "ann") && !own.has_label("person", "bob")));
  CHECK(own.properties().empty());
  CHECK(own.recall(Cue{}.is("person", "bob")).empty());
  CHECK(own.recall(Cue{}.is("sensor", "tap")).at(0).matches.size() == 1);
  const Sequence morning{.steps = {Cue{}.is("sensor", "tap"), Cue{}.is("sensor", "stove")},
                         .next = 1};
  CHECK(own.recall_sequence(morning).at(0).next.at(0).label("person") == "ann");

  check_refused(ErrorCode::not_found, "no event",
                [&] { return own.explain(Cue{}.has("note"), other); });
  check_refused(ErrorCode::not_found, "no event", [&] { return own.like(other); });
  check_refused(ErrorCode::not_found, "no event", [&] { return own.around(other, 1, 1); });
  const auto refused = [](const char* message, const auto& call) {
    check_refused(ErrorCode::invalid_argument, message, call);
  };
  refused("whole store", [&] { return Nodes{own, "place"}; });
  refused("whole store", [&] { return Episodes{own}.list(); });
  refused("whole store", [&] { return Episodes{own}.mems(); });
  refused("whole store", [&] { return Episodes{own}.consolidate(); });
  refused("already scoped", [&] { return own.scoped({{"person", "bob"}}); });
  refused("needs a label", [&] { return store.scoped({}); });
  refused("is empty", [&] { return store.scoped({{"person", ""}}); });
  refused("symbol or set", [&] { return store.scoped({{"note", "x"}}); });
}

TEST_CASE_FIXTURE(Home, "a scope labels what it writes, and deletes only its own") {
  Store store = Store::open(path);
  const std::vector<Event> before = drain(store.select());
  Store own = store.scoped({{"person", "cat"}}).scoped({{"objects", "collar"}});
  const Time time = household_day(20);
  const EventId id = own.append(Event{time}.set("objects", {"ball"})).id;
  own.append(Batch{.times = {time, time}, .columns = {{"person", {0, 1}, {"cat", "ann"}, {1, 0}}}});
  CHECK(own.size() == 3);
  CHECK(store.get(id).value_or(Event{}).labels("objects") == Labels{"ball", "collar"});
  own.replace(id, Event{time}.set("note", "corrected"));
  CHECK(own.size() == 3);

  Writer writer = own.write();
  check_refused(ErrorCode::invalid_argument, "not the scope's",
                [&] { writer.append(Event{time}.set("person", "ann")); });
  check_refused(ErrorCode::invalid_argument, "not the scope's", [&] {
    writer.append(Batch{.times = {time}, .columns = {{"person", {}, {"ann"}, {0}}}});
  });
  check_refused(ErrorCode::not_found, "no event",
                [&] { writer.replace(before[0].id, Event{time}); });
  check_refused(ErrorCode::not_found, "no event",
                [&] { delete_events(writer, {.ids = {before[0].id}}); });
  check_refused(ErrorCode::invalid_argument, "only add channels",
                [&] { writer.set_language("note", "none"); });
  check_refused(ErrorCode::invalid_argument, "only add channels", [&] {
    writer.add_field({"spot", {"position"}});
  });
  writer.set_property("house", "the shed");
  const Deleted deleted = delete_events(writer, {.selection = Selection{}});
  writer.commit();
  CHECK((deleted.events == 3 && deleted.episodes == 0 && deleted.mems == 0));
  CHECK(drain(store.select()) == before);
  CHECK(store.properties().at("house") == "number 7");
  CHECK(own.properties().at("house") == "the shed");
  CHECK(check(path).faults.empty());
}

}  // namespace
}  // namespace stemdb::testing
