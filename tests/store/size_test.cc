// What events take in the file.
#include <doctest/doctest.h>

#include <numeric>
#include <random>
#include <set>

#include "stemdb/nodes.h"
#include "stemdb/store.h"
#include "stemdb/upkeep.h"
#include "tests/support/reference.h"
#include "tests/support/scratch.h"
#include "tests/support/visits.h"

namespace stemdb::testing {
namespace {

double bytes_an_event(const Store& store, std::string_view channel) {
  const Info info = store.info();
  return static_cast<double>(std::ranges::find(info.channels, channel, &ChannelInfo::name)->bytes) /
         static_cast<double>(info.events);
}

TEST_CASE("tracks, constants and repeated text take little room") {
  const Scratch scratch;
  Store store = Store::open(
      scratch / "s.stem", Visits::schema().add(Channel::symbol("site")).add(Channel::text("note")));
  std::vector<Event> events = Visits{0}.events(20'000);
  for (Event& event : events)
    event.set("site", "lobby")
        .set("note", "the camera saw " + event.label("person") + " go past the desk");
  store.append(events);
  CHECK(bytes_an_event(store, "position") < 1.5);
  CHECK(bytes_an_event(store, "person") < 0.2);
  CHECK(bytes_an_event(store, "site") < 0.1);
  CHECK(bytes_an_event(store, "note") < 1);
}

TEST_CASE("a log without tracks stays in time order") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem",
                            Schema{}.add(Channel::symbol("who")).add(Channel::number("load")));
  std::mt19937_64 random{1};
  std::vector<Event> events;
  Time time{};
  while (events.size() < 20'000) {
    time += std::chrono::seconds{random() % 8};
    events.push_back(Event{time}
                         .set("who", std::to_string(random() % 16))
                         .set("load", static_cast<double>(random() % 1000)));
  }
  store.append(events);
  CHECK(bytes_an_event(store, "_id") == 0);
  CHECK(bytes_an_event(store, "who") < 0.6);
  CHECK(bytes_an_event(store, "load") < 1.35);
}

TEST_CASE("labels of any number and length are found, read and erased, however they arrived") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", Schema{}.add(Channel::symbol("name")));
  const auto name_of = [](EventId id) {
    return std::to_string(id) + std::string(id % 101 == 0 ? 3000 : id % 7, 'x');
  };
  std::mt19937_64 random{2};
  std::set<EventId> kept;
  for (EventId next = 1; next < 14'000;) {
    std::vector<Event> events(1 + random() % std::array{3, 3, 200, 3000}[random() % 4]);
    for (Event& event : events) {
      event = Event{Time{}}.set("name", name_of(next));
      kept.insert(next++);
    }
    store.append(events);
    if (random() % 3 != 0) continue;
    std::vector<EventId> going;
    const EventId first = 1 + random() % next;
    const auto end = kept.lower_bound(first + std::array{2, 150, 5000}[random() % 3]);
    for (auto id = kept.lower_bound(first); id != end; id = kept.erase(id)) going.push_back(*id);
    delete_events(store, {.ids = going});
  }
  CHECK(check(scratch / "s.stem").contents.labels == kept.size());
  std::size_t wrong = 0;
  for (EventId id = 1; id < 14'000; ++id)
    wrong += store.has_label("name", name_of(id)) == kept.contains(id) ? 0 : 1;
  for (const Event& event : store.select())
    wrong += event.label("name") == name_of(event.id) ? 0 : 1;
  CHECK(wrong == 0);
}

TEST_CASE("a rolling window stays the same size while its labels and nodes turn over") {
  constexpr int window = 5;
  constexpr int each = 200;
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", Schema{}
                                                    .add(Channel::symbol("ticket"))
                                                    .add(Channel::number("at", {1}))
                                                    .add(Field{"kind", {"ticket", "at"}, {1}}));
  std::uint64_t settled = 0;
  for (int day = 0; day < 120; ++day) {
    std::vector<Event> events;
    for (int i = day * each; i < (day + 1) * each; ++i)
      events.push_back(Event{Time{std::chrono::days{day}}}
                           .set("ticket", "ticket " + std::to_string(i))
                           .set("at", i));
    store.append(events);
    delete_events(store,
                  {.selection = Selection{{earliest_time, Time{std::chrono::days{day - window}}}}});
    if (day == 30) settled = store.info().file_bytes;
  }
  CHECK(store.info().file_bytes < settled * 5 / 4);
  const Findings findings = check(scratch / "s.stem");
  CHECK(findings.faults.empty());
  CHECK(findings.contents.labels == window * each);
  CHECK(Nodes{store, "kind"}.list().size() == window * each);
  CHECK_FALSE(Nodes{store, "kind"}.get(7));
}

TEST_CASE("a batch takes no more room than it needs, whatever it was allowed") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", Schema{}
                                                    .add(Channel::vector("look", 256, {1}))
                                                    .add(Channel::symbol("who"))
                                                    .add(Channel::number("x")));
  std::vector<Event> events(9000, Event{Time{}});
  events[5].set("look", Vector(256, 1));
  // Gaps of very different sizes, for the weighing of tracks.
  for (std::size_t i = 0; i < events.size(); ++i)
    events[i].set("who", std::to_string(i % 2)).set("x", std::array{0.3, 0.1 + 0.2, 1000.0}[i % 3]);
  store.append(events);
  CHECK(store.select().next_batch(SIZE_MAX).columns[0].numbers.capacity() <= 2 * 9000 * 256);
}

TEST_CASE("a selection reads only the channels that it names, but a deletion takes whole events") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", Visits::schema());
  std::vector<Event> events = Visits{1}.events(5000);
  store.append(events);
  const Selection selection{.channels = {{"height", "person"}}};
  const Batch some = store.select(selection).next_batch();
  const Batch all = store.select().next_batch();
  REQUIRE(some.columns.size() == 2);
  CHECK(some.ids == all.ids);
  CHECK(some.columns[0].codes == all.columns[0].codes);
  CHECK(some.columns[1].numbers == all.columns[4].numbers);
  Batch reused = all;
  Cursor cursor = store.select(selection);
  CHECK((cursor.next(reused) && reused.ids == all.ids &&
         reused.columns[1].numbers == some.columns[1].numbers));
  CHECK_FALSE(cursor.next(reused));
  CHECK(drain(store.select(selection)).at(0).values.size() == 2);
  CHECK_THROWS_AS(static_cast<void>(store.select({.channels = {{"nothing"}}})), Error);
  delete_events(store, {.selection = selection});
  CHECK(check(scratch / "s.stem").contents == Contents{});
}

}  // namespace
}  // namespace stemdb::testing
