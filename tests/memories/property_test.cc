// Words, `latest`, scopes and corrections answer as the reference loops do.
#include <doctest/doctest.h>

#include <algorithm>

#include "stemdb/upkeep.h"
#include "tests/support/reference.h"
#include "tests/support/scratch.h"
#include "tests/support/small_blocks.h"
#include "tests/support/talk.h"

namespace stemdb::testing {
namespace {

void check_talk(Talk& talk, const Reader& reader, const std::vector<Event>& events) {
  const Schema schema = Talk::schema();
  const Cue cue = talk.cue();
  const std::vector<Scored> expected = reference_recall(schema, events, cue);
  REQUIRE(scores_of(reader.recall(cue)) == expected);
  const Selection selection{.where = talk.filter()};
  const std::vector<Event> selected = reference_select(schema, events, selection);
  REQUIRE(drain(reader.select(selection)) == selected);
  for (const auto& until_next :
       {std::optional<std::string>{}, std::optional<std::string>{"user"}}) {
    if (until_next && std::ranges::count(selection.where.terms, "time", &Term::channel) != 0)
      continue;
    const std::vector<Group> groups =
        reader.count({.where = selection.where, .until_next = until_next});
    REQUIRE((groups.empty() ? 0 : groups[0].events) == selected.size());
  }
}

std::vector<Event> events_of_user(std::vector<Event> events, const std::string& user) {
  std::erase_if(events, [&](const Event& event) { return event.label("user") != user; });
  return events;
}

TEST_CASE("random talk, in whole blocks or deep trees, with late events in other runs") {
  for (std::uint64_t seed = 0; seed < (long_tests() ? 300 : 12); ++seed) {
    CAPTURE(seed);
    Talk talk{seed};
    const Scratch scratch;
    Store store = Store::open(scratch / "s", Talk::schema());
    std::vector<Event> events;
    const bool is_large = seed % 6 < 2;
    append_to_both(store, events, talk.events(is_large ? 9000 : 700));
    if (!is_large) rebuild_with_small_blocks(store, 1 + talk.below(150), 2 + talk.below(6));
    for (std::size_t count = events.size() / 8; count != 0; count /= 6)
      append_to_both(store, events, talk.events(count));
    std::vector<Store> stores{Store::open(scratch / "s", {.threads = 2, .prune = false})};
    for (const std::string& kernel : supported_kernels())
      stores.push_back(Store::open(scratch / "s", {.kernel = kernel}));
    const std::string user = talk.user();
    const std::vector<Event> own = events_of_user(events, user);
    for (std::size_t i = 0; i < (is_large ? 6 : 20); ++i) {
      CAPTURE(i);
      check_talk(talk, stores[i % stores.size()], events);
      check_talk(talk, stores[i % stores.size()].scoped({{"user", user}}), own);
    }
    REQUIRE(check(scratch / "s").faults.empty());
  }
}

void change_at_random(Talk& talk, Writer& writer, std::vector<Event>& events) {
  if (events.size() < 10 || talk.one_in(3)) {
    for (Event& event : talk.events(1 + talk.below(120))) {
      event.id = writer.append(event).id;
      events.push_back(std::move(event));
    }
  } else if (talk.one_in(4)) {
    Selection selection{.where = talk.filter().is("user", talk.user()).has("people")};
    std::erase_if(selection.where.filters, [](const Term& term) {
      return std::holds_alternative<LatestTerm>(term.pattern);
    });
    const std::vector<Event> going = reference_select(Talk::schema(), events, selection);
    REQUIRE(delete_events(writer, {.selection = selection}).events == going.size());
    std::erase_if(events,
                  [&](const Event& event) { return std::ranges::count(going, event) != 0; });
  } else {
    Event& old = events[talk.below(events.size())];
    Event corrected = talk.events(1)[0];
    if (talk.one_in(2)) corrected.time = old.time;
    if (talk.one_in(2) && corrected.has("text"))
      corrected = Event{old}.set("text", corrected.text("text"));
    corrected.id = old.id;
    REQUIRE(writer.replace(old.id, corrected).id == old.id);
    old = std::move(corrected);
  }
}

TEST_CASE("random corrections within writes, some of which are abandoned") {
  for (std::uint64_t seed = 0; seed < (long_tests() ? 300 : 6); ++seed) {
    CAPTURE(seed);
    Talk talk{seed};
    const Scratch scratch;
    Store store = Store::open(scratch / "s", Talk::schema());
    std::vector<Event> committed;
    for (int write = 0; write < 8; ++write) {
      std::vector<Event> events = committed;
      Writer writer = store.write();
      for (std::size_t left = 1 + talk.below(8); left != 0; --left)
        change_at_random(talk, writer, events);
      const Snapshot halfway = writer.snapshot();
      const std::vector<Event> then = events;
      change_at_random(talk, writer, events);
      check_talk(talk, store, committed);
      if (!talk.one_in(4)) {
        writer.commit();
        committed = events;
      }
      check_talk(talk, halfway, then);
    }
    REQUIRE(drain(store.select()) == reference_select(Talk::schema(), committed, {}));
    REQUIRE(check(scratch / "s").faults.empty());
  }
}

}  // namespace
}  // namespace stemdb::testing
