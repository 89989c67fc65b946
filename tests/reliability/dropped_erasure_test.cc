// Deletion reaches what only dropped events supported, and spares what others did too.
#include <random>

#include "stemdb/episodes.h"
#include "stemdb/nodes.h"
#include "tests/reliability/soundness.h"
#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

Deleted delete_where(Store& store, std::string_view channel, std::string label) {
  return delete_events(store,
                       {.selection = Selection{.where = Cue{}.is(channel, std::move(label))}});
}

std::string_view bytes_of_number(const double& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

TEST_CASE_FIXTURE(Cli, "a person's own labels and places leave the file, and the preview says so") {
  std::string rows = "time,who,act,x,y\n";
  for (const std::string day : {"2020-01-01", "2020-01-02", "2020-01-03"}) {
    rows += day + "T07:00Z,ann,wash,1,1\n" + day + "T09:00Z,ann,work,1,1\n";
  }
  write(
      "a.csv",
      rows + "2020-01-02T07:00Z,eve,wash,77.125,88.5\n2020-01-02T09:00Z,eve,clinic,77.125,88.5\n");
  write("place.toml", "[fields.place]\nchannels = ['position']\n");
  std::string options;
  SUBCASE("as the actor") {
    options = "--actor who; stemdb episodes consolidate s.stem --budget 0";
  }
  SUBCASE("in episodes that she shares") {
    options = "; stemdb episodes consolidate s.stem --exact";
  }
  succeed(
      "stemdb import s.stem a.csv --schema place.toml; stemdb episodes learn s.stem --observe "
      "act " +
      options + " --drop-events --yes");
  const std::string preview = succeed("stemdb delete s.stem --where who=eve");
  CHECK(contains(preview, "  1 label of act\n"));
  CHECK(contains(preview, "  1 node of place: 1\n"));
  succeed("stemdb delete s.stem --where who=eve --yes; stemdb compact s.stem; stemdb check s.stem");
  const std::string file = read("s.stem");
  CHECK_FALSE(contains(file, "clinic"));
  CHECK_FALSE(contains(file, bytes_of_number(77.125)));
  CHECK(contains(succeed("stemdb episodes show s.stem 1"), "work"));
  CHECK(contains(succeed("stemdb dump s.stem --in place --format csv"), "\n0,6,"));
}

TEST_CASE_FIXTURE(Cli, "in shared episodes a person's own mem goes, and the episode is named") {
  std::string rows = "time,who,act\n2020-01-05T15:00Z,ann,clinic\n2020-01-18T13:37Z,eve,clinic\n";
  for (int day = 10; day < 20; ++day)
    rows += "2020-01-" + std::to_string(day) + "T07:00Z,ann,wash\n";
  write("a.csv", rows);
  succeed(
      "stemdb import s a.csv; stemdb episodes learn s --observe act --time 2020-01-10..2020-01-16; "
      "stemdb episodes consolidate s --exact --drop-events --yes");
  const std::string clinics = "stemdb dump s --in mems --where act=clinic";
  REQUIRE(contains(succeed(clinics), "13:37"));
  CHECK(contains(succeed("stemdb delete s --where who=eve --yes"),
                 "the mems of 1 episode, whose events were dropped: 14\n"));
  CHECK_FALSE(contains(succeed(clinics), "13:37"));
  CHECK(contains(succeed(clinics), "2020-01-05T15:00"));
}

TEST_CASE_FIXTURE(Cli, "an interval takes a dropped event that began before it") {
  write("a.csv",
        "time,end,who,act\n2020-01-02T07:00Z,,ann,wash\n2020-01-02T22:00Z,2020-01-03T09:00Z,eve,"
        "clinic\n");
  succeed(
      "stemdb import s a.csv; stemdb episodes learn s --observe act --actor who; stemdb episodes "
      "consolidate s --budget 0 --drop-events --yes; stemdb delete s --from 2020-01-03 --yes; "
      "stemdb compact s");
  CHECK_FALSE(contains(read("s"), "clinic"));
  CHECK(contains(read("s"), "wash"));
}

TEST_CASE_FIXTURE(Cli, "unless spares the dropped events that match it, and takes the others") {
  write("a.csv", "time,who,act\n2020-01-02T07:00Z,ann,wash\n2020-01-02T22:00Z,eve,clinic\n");
  succeed(
      "stemdb import s a.csv; stemdb episodes learn s --observe act --actor who; stemdb episodes "
      "consolidate s --budget 0 --drop-events --yes; stemdb delete s --unless who=ann --yes; "
      "stemdb compact s");
  CHECK_FALSE(contains(read("s"), "clinic"));
  CHECK(contains(read("s"), "wash"));
}

TEST_CASE_FIXTURE(Cli, "deleting a day spares the mem that lasted until it began") {
  write("a.csv",
        "time,act\n2020-01-01T07:00Z,wash\n2020-01-02T22:00Z,party\n2020-01-03T07:00Z,wash\n");
  succeed(
      "stemdb import s a.csv; stemdb episodes learn s --observe act --time 2020-01-01; stemdb "
      "episodes consolidate s --drop-events --yes; stemdb delete s --from 2020-01-03 --yes");
  CHECK(contains(succeed("stemdb dump s --in mems"), "party"));
}

// Each person has acts, things and sounds of their own, and shares others with the next person.
struct Crowd {
  explicit Crowd(const std::string& actor) {
    std::mt19937 random{5};
    for (int day = 0; day < 8; ++day) {
      for (int step = 0; step < 12; ++step) {
        const int person = step % 3;
        const int topic = (2 * person + static_cast<int>(random() % 3)) % 6;
        Vector sound(6);
        sound[topic] = 1;
        events.push_back(Event{household_day(day) + 1h * step}
                             .set("who", name(person))
                             .set("act", "act-" + std::to_string(topic))
                             .set("things", Labels{"thing-" + std::to_string(topic), "hat"})
                             .set("sound", sound));
      }
    }
    store->append(events);
    Episodes episodes{*store};
    episodes.learn({.observed = "act", .actor = actor}, {.max_states = 1});
    episodes.consolidate({.interval = {.to = household_day(3) - 1s}, .drop_events = true});
    episodes.consolidate({.drop_events = true});
    REQUIRE(store->size() == 0);
  }

  static std::string name(int person) { return "person-" + std::to_string(person); }

  // The store must have just the labels and nodes of the others' events.
  void erase(int person) {
    delete_where(*store, "who", name(person));
    std::erase_if(events, [&](const Event& event) { return event.label("who") == name(person); });
    std::map<std::string, std::uint64_t> expected;
    for (const Event& event : events) ++expected["thing-" + event.label("act").substr(4)];
    std::map<std::string, std::uint64_t> found;
    for (const Node& node : Nodes{*store, "topic"}.list()) {
      for (const WeightedLabel& thing :
           std::get<std::vector<WeightedLabel>>(node.extents.at("things"))) {
        if (thing.label != "hat") found[thing.label] += node.events;
      }
    }
    CHECK(found == expected);
    for (int topic = 0; topic < 6; ++topic) {
      const bool stays = expected.contains("thing-" + std::to_string(topic));
      CHECK(store->has_label("act", "act-" + std::to_string(topic)) == stays);
      CHECK(store->has_label("things", "thing-" + std::to_string(topic)) == stays);
    }
    CHECK_FALSE(store->has_label("who", name(person)));
    require_sound(path);
  }

  Scratch scratch;
  std::filesystem::path path = scratch / "s.stem";
  std::optional<Store> store =
      Store::open(path, Schema{}
                            .add(Channel::symbol("who"))
                            .add(Channel::symbol("act"))
                            .add(Channel::set("things"))
                            .add(Channel::embedding("sound", 6))
                            .add(Field{.name = "topic", .channels = {"sound", "things"}}));
  std::vector<Event> events;
};

TEST_CASE("people who are deleted one by one take just their own, also from a copy") {
  for (const std::string actor : {"who", ""}) {
    for (const std::string way : {"", "backup", "restore", "salvage"}) {
      INFO("actor '", actor, "', way '", way, "'");
      Crowd crowd{actor};
      if (!way.empty()) {
        const auto original = std::exchange(crowd.path, crowd.scratch / "copy.stem");
        if (way == "backup") backup(original, crowd.path);
        if (way == "restore") restore_text(archive_of(original), crowd.path);
        if (way == "salvage") salvage(original, crowd.path);
        crowd.store = Store::open(crowd.path);
      }
      for (const int person : {1, 0, 2}) crowd.erase(person);
      const Contents left = check(crowd.path).contents;
      CHECK(left == Contents{.scripts = 1});
    }
  }
}

TEST_CASE("a deleted actor's timetable leaves the script") {
  Crowd crowd{"who"};
  const std::string own_timetable = "{\"actor\":1,\"leaving\"";
  REQUIRE(contains(archive_of(crowd.path), own_timetable));
  delete_where(*crowd.store, "who", Crowd::name(1));
  CHECK_FALSE(contains(archive_of(crowd.path), own_timetable));
  CHECK(contains(archive_of(crowd.path), "{\"actor\":2,\"leaving\""));
}

// One visit on each of two days, both consolidated and dropped, in one node or two.
Store dropped_visits(const std::filesystem::path& path, const std::string& second_room) {
  Schema schema;
  schema.add(Channel::symbol("doing")).add(Channel::symbol("room"));
  Store store = Store::open(path, schema.add(Field{.name = "f", .channels = {"room"}}));
  store.append(Event{household_day(0) + 8h}.set("doing", "visit").set("room", "secret"));
  store.append(Event{household_day(1) + 8h}.set("doing", "visit").set("room", second_room));
  Episodes episodes{store};
  episodes.learn({.observed = "doing"}, {.max_states = 1});
  episodes.consolidate({.drop_events = true});
  REQUIRE(store.size() == 0);
  return store;
}

TEST_CASE_FIXTURE(Household, "a node and an episode go with their time, or with their label") {
  const Interval day{household_day(0), household_day(1) - 1s};
  int made = 0;
  for (const Selection& selection :
       {Selection{day}, Selection{.where = Cue{}.during(day.from, day.to)},
        Selection{.where = Cue{}.is("room", "secret")},
        Selection{.where = Cue{}.is_not("room", "hall")},
        Selection{.where = Cue{}.in_node("f", 0)}}) {
    const auto file = scratch / (std::to_string(++made) + ".stem");
    CAPTURE(made);
    Store store = dropped_visits(file, "hall");
    const Deleted deleted = delete_events(store, {.selection = selection});
    CHECK(deleted.episodes == 1);
    CHECK(deleted.nodes.at("f") == Deleted::FieldNodes{.removed = {0}});
    CHECK_FALSE(contains(archive_of(file), "secret"));
    CHECK(store.has_label("room", "hall"));
    require_sound(file);
  }
}

TEST_CASE_FIXTURE(Household, "a node of dropped events is named until the last of them goes") {
  Store store = dropped_visits(other, "secret");
  const Selection first_day{{household_day(0), household_day(1) - 1s}};
  CHECK(delete_events(store, {.selection = first_day}).nodes.at("f") ==
        Deleted::FieldNodes{.surviving = {0}});
  CHECK(delete_events(store, {.selection = Selection{{household_day(1), latest_time}}})
            .nodes.at("f") == Deleted::FieldNodes{.removed = {0}});
  require_sound(other);
  CHECK(check(other).contents == Contents{.scripts = 1});
}

TEST_CASE_FIXTURE(Household,
                  "what was dropped without a tally goes if it provably may, or is listed") {
  write_file(path, read_file(STEMDB_FIXTURES "/format1.stem"));
  Store store = Store::open(path);
  const auto places = Nodes{store, "place"}.size();
  delete_events(store, {.selection = Selection{{household_day(2), latest_time}}});
  const Deleted deleted = delete_where(store, "person", "bob");
  CHECK_FALSE(contains(archive_of(path), "bob"));
  // Habits hold the person; places and sensors do not.
  for (const Node& habit : Nodes{store, "habit"}.list()) {
    CHECK(std::get<std::vector<WeightedLabel>>(habit.extents.at("person")).at(0).label == "ann");
  }
  CHECK(deleted.nodes.at("place").surviving.size() == Nodes{store, "place"}.size());
  CHECK(Nodes{store, "place"}.size() < places);
  CHECK(deleted.kept_labels.at("sensor").size() == store.info().channels.at(5).labels);

  // A label that is unknown by now may still have been on those events.
  CHECK(delete_where(store, "objects", "unknown").kept_episodes.size() == 2);

  const NodeId listed = deleted.nodes.at("place").surviving.at(0);
  CHECK(delete_where(store, "place", std::to_string(listed)).nodes.at("place").removed ==
        std::vector{listed});
  CHECK(delete_where(store, "sensor", "towel").labels.at("sensor") == 1);
  require_sound(path);
  delete_where(store, "person", "ann");
  CHECK(check(path).contents == Contents{.scripts = 1});
}

}  // namespace
}  // namespace stemdb::testing
