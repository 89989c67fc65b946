// Scopes and recorders that are open while a store is altered, by this process or another.
#include "stemdb/alter.h"
#include "stemdb/recorder.h"
#include "tests/reliability/soundness.h"
#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

struct Chat : Cli {
  Chat() {
    store.append(said("ann", "bob"));
    store.append(said("bob", "ann"));
  }

  static Event said(const char* from, const char* to) {
    return Event{household_day(0)}.set("from", from).set("to", to);
  }

  const RecorderOptions unhurried{.interval = std::chrono::hours{1}};
  Store store = Store::open(path("s.stem"),
                            Schema{.channels = {Channel::symbol("depth"), Channel::symbol("from"),
                                                Channel::symbol("to"), Channel::set("tags")}});
};

void note_in(Store store, const std::string& note) {
  Writer writer = store.write();
  writer.set_property("note", note);
  writer.commit();
}

TEST_CASE_FIXTURE(Chat, "a scope follows its channel, and keeps its properties") {
  Store ann = store.scoped({{"from", "ann"}});
  note_in(ann, "sender");
  note_in(store.scoped({{"to", "ann"}}), "receiver");
  note_in(store.scoped({{"from", "ann"}, {"to", "bob"}}), "both");
  check_refused(ErrorCode::invalid_argument, "a scope cannot",
                [&] { alter(ann, {.drop = {"depth"}}); });

  succeed("stemdb alter s.stem --rename from=to --rename to=from --drop depth --yes");
  CHECK(ann.scope() == Scope{{"to", "ann"}});
  CHECK(ann.select().next()->id == 1);
  CHECK(store.get(ann.append(Event{household_day(1)}).id)->label("to") == "ann");
  CHECK(ann.properties().at("note") == "sender");
  CHECK(ann.scoped({{"from", "bob"}}).properties().at("note") == "both");

  alter(store, {.rename = {{"to", "author"}}});
  store.add_channel(Channel::symbol("to"));
  restore_text(archive_of(path("s.stem")), path("copy.stem"));
  for (const Store& each : {store, Store::open(path("copy.stem"))}) {
    CHECK(each.scoped({{"author", "ann"}}).properties().at("note") == "sender");
    CHECK(each.scoped({{"from", "ann"}}).properties().at("note") == "receiver");
    CHECK(each.scoped({{"to", "ann"}}).properties().empty());
  }

  alter(store, {.kind = {Channel::text("author")}});
  check_refused(ErrorCode::invalid_argument, "without labels", [&] { return ann.size(); });
  alter(store, {.rename = {{"to", "from"}}, .drop = {"author", "from"}});
  check_refused(ErrorCode::invalid_argument, "dropped",
                [&] { ann.append(Event{household_day(2)}); });
}

TEST_CASE_FIXTURE(Chat, "a recorder's waiting events are altered too, and lose nothing") {
  Recorder recorder{store, unhurried};
  recorder.append(said("cy", "di").set("depth", "25").set("tags", {"x"}));
  recorder.append(Batch{
      .times = {household_day(1), household_day(2)},
      .columns = {{.channel = "depth", .labels = {"deep", "7"}, .codes = {0, 1}},
                  {.channel = "tags", .labels = {"a", "b"}, .codes = {0, 1, 0}, .sizes = {1, 2}}}});
  CHECK(recorder.size() == 5);
  succeed(
      "stemdb alter s.stem --rename from=who --drop to --kind depth=number --kind tags=text --yes");
  CHECK(recorder.get(3)->label("who") == "cy");
  recorder.append(Event{household_day(3)}.set("depth", 9));
  recorder.flush();

  using Values = decltype(Event::values);
  CHECK(store.get(3)->values == Values{{"who", "cy"}, {"depth", 25.0}, {"tags", "x"}});
  CHECK(store.get(4)->values == Values{{"depth_unconverted", "deep"}, {"tags", "a"}});
  CHECK(store.get(5)->values == Values{{"depth", 7.0}, {"tags", "b|a"}});
  CHECK(store.get(6)->values == Values{{"depth", 9.0}});
  check_refused(ErrorCode::not_found, "went into 'who'", [&] { recorder.append(said("a", "b")); });
  require_sound(path("s.stem"));
}

TEST_CASE_FIXTURE(Chat, "a recorder refuses a name that has passed to another channel") {
  Recorder recorder{store.scoped({{"from", "cy"}}), unhurried};
  recorder.append(said("cy", "di"));
  const auto is_refused = [&] {
    check_refused(ErrorCode::invalid_argument, "another channel",
                  [&] { recorder.append(said("cy", "cy")); });
  };
  SUBCASE("at once in this process") {
    alter(store, {.rename = {{"from", "to"}, {"to", "from"}}});
    is_refused();
  }
  SUBCASE("from its next commit in another") {
    succeed("stemdb alter s.stem --rename from=to --rename to=from --yes");
  }
  recorder.flush();
  is_refused();
  CHECK(store.get(3)->values == said("di", "cy").values);
}

}  // namespace
}  // namespace stemdb::testing
