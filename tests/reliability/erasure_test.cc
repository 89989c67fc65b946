// Deletion reaches what was derived, and compaction leaves no trace of it.
#include "stemdb/episodes.h"
#include "stemdb/nodes.h"
#include "tests/reliability/soundness.h"
#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

Deletion all_with(std::string_view channel, std::string label) {
  return {.selection = Selection{.where = Cue{}.is(channel, std::move(label))}};
}

TEST_CASE_FIXTURE(Household, "after delete and compact, the text is gone and the space is back") {
  const std::uint64_t size = compact(path).bytes_after;
  const Contents before = check(path).contents;
  {
    Store store = Store::open(path);
    for (Event& event : household_events(20, 3)) {
      store.append(
          event.set("person", "secret-name")
              .set("sensor", "secret-" + event.label("sensor"))
              .set("objects", {"secret-thing"})
              .set("position", {500, 500})
              .set("note", noise(12'000, event.time.time_since_epoch().count()) + "secret-note"));
    }
    Episodes episodes{store};
    episodes.learn(household_layout(), {.max_states = 1});
    episodes.consolidate({.interval = {household_day(20), household_day(30)}});

    const Deleted deleted = delete_events(store, all_with("person", "secret-name"));
    CHECK(deleted.events == 48);
    CHECK(deleted.episodes == 3);
    CHECK(deleted.mems > 0);
    CHECK(deleted.labels.at("person") == 1);
    CHECK(deleted.nodes.at("place").removed.size() == 1);
    CHECK(deleted.scripts.back() == 2);
    CHECK(deleted.kept_labels.empty());
    check_refused(ErrorCode::busy, "in use", [&] { compact(path); });
  }
  REQUIRE(contains(all_that_is_in(path), "secret-note"));
  backup(path, other);
  CHECK_FALSE(contains(all_that_is_in(other), "secret"));
  CHECK_FALSE(contains(archive_of(path), "secret"));

  const Compaction sizes = compact(path);
  CHECK_FALSE(contains(all_that_is_in(path), "secret"));
  CHECK(sizes.bytes_before > size + 400'000);
  CHECK(sizes.bytes_after < size + 50'000);
  Contents after = check(path).contents;
  --after.scripts;
  CHECK(after == before);
}

TEST_CASE_FIXTURE(Household, "a person is erased from episodes whose events were dropped") {
  Store store = Store::open(path);
  const Deleted deleted = delete_events(store, all_with("person", "bob"));
  CHECK(deleted.events == 48);
  CHECK(deleted.episodes == 8);
  CHECK_FALSE(contains(picture_of(store), "bob"));
  CHECK_FALSE(contains(archive_of(path), "bob"));
  CHECK(Episodes{store}.list().size() == 8);
  require_sound(path);
}

TEST_CASE_FIXTURE(Household, "deleting recent events spares what dropped ones are recalled from") {
  Store store = Store::open(path);
  const Episodes episodes{store};
  const auto recalled = [&] {
    std::string labels;
    for (const RecalledStep& step : episodes.reconstruct(episodes.list().at(0).id).steps) {
      labels += step.symbol.label.value_or("-") + step.goals.at(0).label.value_or("-");
    }
    return labels;
  };
  const std::string before = recalled();
  const Deleted deleted =
      delete_events(store, {.selection = Selection{{household_day(2), latest_time}}});
  CHECK(store.size() == 0);
  CHECK(deleted.kept_labels.at("activity").size() == 4);
  CHECK(recalled() == before);
  require_sound(path);

  delete_events(store, {.selection = Selection{}});
  CHECK(check(path).contents.episodes == 0);
  CHECK_FALSE(store.has_label("activity", "cook"));
}

TEST_CASE_FIXTURE(Household, "deleting everything leaves no node or label of dropped events") {
  Store store = Store::open(path);
  const Contents before = check(path).contents;
  const Deleted deleted = delete_events(store, {.selection = Selection{}});
  CHECK(deleted.nodes.at("place").removed.size() + deleted.nodes.at("habit").removed.size() ==
        before.nodes);
  CHECK(deleted.kept_labels.empty());
  require_sound(path);
  CHECK(check(path).contents == Contents{.scripts = 1});
  CHECK(store.append(household_events(30, 1).at(0)).placements.at(0).novel);
  require_sound(path);
}

TEST_CASE_FIXTURE(Household, "a node that survives gives up a label that only deleted events had") {
  Schema schema;
  schema.add(Channel::symbol("who")).add(Channel::number("x", {1}));
  Store store = Store::open(other, schema.add(Field{.name = "f", .channels = {"who", "x"}}));
  store.append(Event{Time{}}.set("who", "secret").set("x", 1));
  store.append(Event{Time{1s}}.set("x", 1));
  const Deleted deleted = delete_events(store, {.ids = {1}});
  CHECK(deleted.nodes.at("f").surviving == std::vector<NodeId>{0});
  CHECK_FALSE(contains(archive_of(other), "secret"));
  require_sound(other);
  CHECK(store.append(Event{Time{}}.set("who", "new").set("x", 1)).placements.at(0).node == 0);
}

TEST_CASE_FIXTURE(Household, "a preview, an empty deletion and an unknown id change nothing") {
  Store store = Store::open(path);
  CHECK(delete_events(store, {.selection = Selection{}, .preview = true}).events == 96);
  CHECK(delete_events(store, {}).empty());
  CHECK(delete_events(store, all_with("person", "nobody")).empty());
  check_refused(ErrorCode::not_found, "id 9999", [&] {
    delete_events(store, {.ids = {60, 9999}});
  });
  check_refused(ErrorCode::invalid_argument, "not both", [&] {
    delete_events(store, {{60}, all_with("person", "bob").selection});
  });
  CHECK(read_file(path) == household_bytes());
}

}  // namespace
}  // namespace stemdb::testing
