// Fields, scripts, episodes and the tally through an alteration, and upkeep after one.
#include "stemdb/alter.h"
#include "stemdb/episodes.h"
#include "tests/reliability/soundness.h"
#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

Altered alter_file(const std::filesystem::path& path, const Alteration& alteration) {
  Store store = Store::open(path);
  return alter(store, alteration);
}

// They are all that a rename and its undoing leave.
void forget_former_names(const std::filesystem::path& path) {
  Store store = Store::open(path);
  Writer writer = store.write();
  for (const auto& [key, value] : store.properties()) {
    if (key.starts_with("former-name/")) writer.set_property(key, std::nullopt);
  }
  writer.commit();
}

void check_upkeep(const std::filesystem::path& path) {
  require_sound(path);
  const Scratch scratch;
  const std::string picture = picture_of(path);
  backup(path, scratch / "copy.stem");
  CHECK(picture_of(scratch / "copy.stem") == picture);
  restore_text(archive_of(path), scratch / "restored.stem");
  CHECK(picture_of(scratch / "restored.stem") == picture);
  compact(path);
  require_sound(path);
  CHECK(picture_of(path) == picture);
}

// It reaches dropped events through the tally.
Deleted delete_label(const std::filesystem::path& path, const std::string& channel,
                     const std::string& label) {
  Store store = Store::open(path);
  return delete_events(store,
                       {.selection = Selection{.where = Cue{}.add({channel, LabelTerm{{label}}})}});
}

TEST_CASE_FIXTURE(Household, "a rename reaches all that is derived, and can be undone") {
  const std::string archive = archive_of(path);
  const Altered altered =
      alter_file(path, {.rename = {{"sensor", "person"}, {"person", "sensor"}, {"place", "spot"}}});
  CHECK(altered.fields == Labels{"habit"});
  CHECK(altered.scripts == std::vector<ScriptVersion>{1});
  check_upkeep(path);
  {
    Store store = Store::open(path);
    CHECK(store.schema().fields[1].channels == Labels{"spot", "sensor", "time_of_day"});
    Episodes episodes{store};
    CHECK(episodes.scripts().at(0).layout.actor == "sensor");
    CHECK(episodes.consolidate({}).replaced == 0);
    CHECK(episodes.list({.actor = "ann"}).size() == 8);
  }
  alter_file(path, {.rename = {{"sensor", "person"}, {"person", "sensor"}, {"spot", "place"}}});
  forget_former_names(path);
  CHECK(archive_of(path) == archive);
}

TEST_CASE("columns that move keep their nodes, labels, episodes and tally") {
  const Scratch scratch;
  const auto make = [&](const char* name, bool with_junk) {
    Schema schema = household_schema();
    if (with_junk) schema.channels.insert(schema.channels.begin(), Channel::symbol("junk"));
    Store store = Store::open(scratch / name, schema);
    auto events = household_events(0, 5);
    for (Event& event : events) {
      if (with_junk) event.set("junk", "top secret");
    }
    store.append(events);
    Episodes episodes{store};
    episodes.learn(household_layout(), {.max_states = 2});
    episodes.consolidate({});
    episodes.consolidate({.interval = {.to = household_day(2) - Duration{1}}, .drop_events = true});
    return scratch / name;
  };
  const auto right = make("right.stem", false);
  const auto path = make("s.stem", true);
  const Altered altered = alter_file(path, {.drop = {"junk"}});
  CHECK(altered.dropped.at("junk") == 48);
  CHECK(altered.tallies > 0);
  CHECK(archive_of(path) == archive_of(right));
  check_upkeep(path);
  CHECK(!contains(all_that_is_in(path), "top secret"));
  CHECK(delete_label(path, "person", "bob") == delete_label(right, "person", "bob"));
  CHECK(picture_of(path) == picture_of(right));
}

TEST_CASE("dropped events are still deleted by a label that was converted") {
  const Scratch scratch;
  Schema schema = household_schema();
  Store store = Store::open(scratch / "s.stem", schema.add(Channel::symbol("team")));
  auto events = household_events(0, 4);
  for (Event& event : events)
    event.set("team", event.label("person") == "ann" ? "red|all" : "all|blue");
  store.append(events);
  Episodes episodes{store};
  episodes.learn(household_layout(), {.max_states = 2});
  episodes.consolidate({.drop_events = true});
  REQUIRE(store.size() == 0);
  CHECK(alter(store, {.kind = {Channel::set("team")}}).tallies == 0);
  CHECK(delete_label(scratch / "s.stem", "team", "blue").episodes == 4);
  CHECK(episodes.list({.actor = "ann"}).size() == 4);
  require_sound(scratch / "s.stem");
}

TEST_CASE_FIXTURE(Household, "what was learned from a channel goes only on request") {
  const std::string before = archive_of(path);
  const auto refused = [&](const std::string& message, const Alteration& alteration) {
    check_refused(ErrorCode::invalid_argument, message, [&] { alter_file(path, alteration); });
  };
  refused("add --drop place --drop habit", {.drop = {"objects"}});
  refused("field 'habit' learns from 'person'", {.kind = {Channel::text("person")}});
  refused("script 1 uses 'sensor'; --drop-scripts", {.drop = {"sensor"}});
  refused("4 of the episodes", {.drop = {"sensor"}, .drop_scripts = true});
  CHECK(archive_of(path) == before);

  const Altered altered = alter_file(path, {.drop = {"habit", "place", "objects"},
                                            .kind = {Channel::text("person")},
                                            .drop_scripts = true,
                                            .allow_loss = true});
  CHECK(altered.dropped_episodes == 16);
  CHECK(altered.lost_episodes == 4);
  check_upkeep(path);
  CHECK(check(path).contents == Contents{.events = 96, .labels = 13});
  CHECK(delete_label(path, "activity", "cook").events == 24);

  Store store = Store::open(path);
  store.add_field({.name = "place", .channels = {"position"}});
  Episodes episodes{store};
  check_refused(ErrorCode::not_found, "no script yet", [&] { episodes.consolidate({}); });
  CHECK(episodes.learn({.observed = "place"}, {.max_states = 2}).version == 2);
  episodes.learn({.observed = "sensor"}, {.max_states = 2});
  alter(store, {.drop = {"sensor"}, .drop_scripts = true});
  CHECK(episodes.consolidate({}).script == 2);
  require_sound(path);
}

TEST_CASE_FIXTURE(Household, "wrong names are refused, and leave the writer as it was") {
  Store store = Store::open(path);
  Writer writer = store.write();
  writer.append(Event{household_day(20)}.set("note", "kept"));
  const auto refused = [&](ErrorCode code, const std::string& message, const Alteration& asked) {
    check_refused(code, message, [&] { alter(writer, asked); });
  };
  using enum ErrorCode;
  refused(not_found, "did you mean 'note'", {.drop = {"nose"}});
  refused(not_found, "built in", {.rename = {{"time", "when"}}});
  refused(not_found, "is a field", {.kind = {Channel::text("place")}});
  refused(invalid_argument, "reserved", {.rename = {{"note", "end"}}});
  refused(invalid_argument, "no name", {.rename = {{"note", ""}}});
  refused(invalid_argument, "unless that one", {.rename = {{"note", "place"}}});
  refused(invalid_argument, "used twice", {.rename = {{"note", "x"}, {"power", "x"}}});
  refused(invalid_argument, "both", {.rename = {{"note", "x"}}, .drop = {"note"}});
  refused(invalid_argument, "only the new name", {.rename = {{"note", "x"}}, .drop = {"x"}});
  refused(invalid_argument, "two kinds", {.kind = {Channel::set("note"), Channel::geo("note")}});
  refused(invalid_argument, "names none", {.drop = {"note"}, .missing = {"?"}});
  refused(invalid_argument, "would not convert", {.kind = {Channel::number("note")}});
  CHECK(alter(writer, {.rename = {{"note", "note"}}}).empty());
  alter(writer, {.rename = {{"note", "power"}}, .drop = {"power"}});
  const EventId id = writer.append(household_events(21, 1)[1].set("power", "too")).id;
  writer.commit();
  CHECK(store.get(id - 1)->text("power") == "kept");
  CHECK(store.get(id)->nodes.size() == 2);
  require_sound(path);
}

TEST_CASE_FIXTURE(Household, "a store of format 1 can be altered") {
  write_file(path, read_file(STEMDB_FIXTURES "/format1.stem"));
  const std::string picture = picture_of(path);
  alter_file(path, {.rename = {{"sensor", "x"}},
                    .kind = {Channel::text("doors"), Channel::symbol("note")}});
  require_sound(path);
  alter_file(path, {.rename = {{"x", "sensor"}},
                    .kind = {Channel::bits("doors", 0), Channel::text("note")}});
  forget_former_names(path);
  CHECK(picture_of(path) == picture);
  REQUIRE(contains(all_that_is_in(path), "\"step\""));
  alter_file(path, {.drop = {"note"}});
  check_upkeep(path);
  CHECK(!contains(all_that_is_in(path), "\"step\""));

  write_file(other, read_file(STEMDB_FIXTURES "/format1-boats.stem"));
  Store boats = Store::open(other);
  const std::string of_boats = picture_of(boats);
  boats.add_channel(Channel::symbol("junk"));
  alter(boats, {.drop = {"junk"}});
  CHECK(picture_of(boats) == of_boats);
  require_sound(other);
}

}  // namespace
}  // namespace stemdb::testing
