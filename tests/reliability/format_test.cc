// Stores that earlier code wrote. They are never made again: each later release must read them.
//
//   format1.stem        every kind of record of 0.1.0
//   format1-boats.stem  what else format 1 can hold: samples of scales, a tally of dropped events,
//                       sketches of places, and more labels than a key has buckets
//   format2.stem        every kind of record of format 2, in every packing
//   format2-words.stem  indexes and filters of words; tests/memories reads it
//   format1-nights.jsonl  an archive by 0.1.0, whose days run on until the sleep ends next morning
#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "stemdb/episodes.h"
#include "stemdb/nodes.h"
#include "stemdb/syntax.h"
#include "tests/reliability/soundness.h"
#include "tests/support/reference.h"
#include "tests/support/visits.h"

namespace stemdb::testing {
namespace {

constexpr int fixture_ticks = 4200;

// For what the household lacks: a channel added later, a long vector and a set that overflows.
Event large_event() {
  Labels things;
  Vector spectrum;
  for (int i = 0; i < 300; ++i) things.push_back("thing " + std::to_string(i));
  for (int i = 0; i < 12; ++i) spectrum.push_back(i / 7.0);
  return Event{household_day(8)}.set("objects", things).set("spectrum", spectrum);
}

// Tracks and their list, postings, a volume of labels and a compressed column, in channels of their
// own.
void add_visits(Store& store) {
  Writer writer = store.write();
  Schema added = Visits::schema()
                     .add(Channel::symbol("ticket"))
                     .add(Channel::number("shift"))
                     .add(Channel::number("level"));
  for (Channel& channel : added.channels) {
    channel.name.insert(0, "visit_");
    writer.add_channel(channel);
  }
  std::mt19937_64 random{1};
  std::size_t count = 0;
  for (const Event& event : Visits{4}.events(4400)) {
    ++count;
    Event own{household_day(-30) + event.time.time_since_epoch()};
    for (const auto& [name, value] : event.values) own.values["visit_" + name] = value;
    writer.append(own.set("visit_ticket", std::to_string(count))
                      .set("visit_shift", count % 97 * 7919 % 1000)
                      .set("visit_level", std::array{1, 70, 5000, 300'001}[random() % 4]));
  }
  writer.commit();
}

void check_recall_of_some(const Store& store) {
  const std::vector<Event> events = drain(store.select());
  const AutoScales scales = reference_scales(store.schema(), events);
  for (std::size_t i = 0; i < events.size(); i += events.size() / 12) {
    const Cue whole = Cue::like(events[i], store.schema());
    Cue part;
    for (const Term& term : whole.terms) {
      if ((i + term.channel.size()) % 3 != 0) part.add(term);
    }
    for (const Cue& cue : {whole, part.terms.empty() ? whole : part})
      CHECK(scores_of(store.recall(cue)) == reference_recall(store.schema(), events, cue, scales));
  }
}

// A line for each episode and each of its steps. format1.episodes.txt is what 0.1.0 gives for it.
std::string recalled_from(const Episodes& episodes) {
  const auto micros = [](Time time) { return time.time_since_epoch().count(); };
  const auto value = [](const Recalled& each) {
    return fmt::format("{} {:.6f} {}", each.label.value_or("-"), each.probability,
                       static_cast<int>(each.source));
  };
  std::string text;
  for (const EpisodeInfo& episode : episodes.list()) {
    text += fmt::format("episode {} of {}: {} events, dropped {}, {} mems, surprise {:.6f}\n",
                        episode.id, episode.actor.value_or("-"), episode.events,
                        episode.events_dropped, episode.mems, episode.surprise);
    for (const RecalledStep& step : episodes.reconstruct(episode.id).steps) {
      text += fmt::format("  {} {} {} {} {}\n", micros(step.from), micros(step.to), step.timed,
                          value(step.goals.at(0)), value(step.symbol));
    }
  }
  return text;
}

// To add a file for a new format: reliability_test --no-skip -tc='write a fixture*'
TEST_CASE("write a fixture of the present format to the working folder" * doctest::skip()) {
  const std::filesystem::path path = "new-format.stem";
  make_household(path, fixture_ticks);
  Store::open(path).add_channel(Channel::vector("spectrum", 12, {2}));
  Store::open(path).append(large_event());
  {
    Store store = Store::open(path);
    add_visits(store);
  }
  compact(path);
  Store::open(path).append(household_events(10, 1));
  require_sound(path);
}

TEST_CASE("a store of format 1 opens whole, answers, and takes further writes") {
  const Scratch scratch;
  const auto path = scratch / "s.stem";
  write_file(path, read_file(STEMDB_FIXTURES "/format1.stem"));
  require_sound(path);
  CHECK(check(path).contents == Contents{4313, 322, 126, 1, 16, 48});
  CHECK(archive_of(path).ends_with("{\"end\":{\"checksum\":\"e830b636e18e4225\"}}\n"));

  Store store = Store::open(path);
  CHECK(store.info().format_version == 1);
  const std::vector<Event> events = drain(store.select());
  std::vector<Event> expected = household_events(2, 6);
  expected.push_back(large_event());
  CHECK(std::ranges::equal(std::span{events}.first(expected.size()), expected, {}, &Event::values,
                           &Event::values));
  for (std::size_t i = 0; i < expected.size() + 5; i += 3) {
    const Cue cue = Cue::like(events[i], store.schema());
    CHECK(scores_of(store.recall(cue)) == reference_recall(store.schema(), events, cue));
  }
  CHECK(Nodes{store, "place"}.get(events[0].nodes.at("place")));
  Episodes episodes{store};
  CHECK(recalled_from(episodes) == read_file(STEMDB_FIXTURES "/format1.episodes.txt"));

  store.append(household_events(11, 2));
  CHECK(episodes.consolidate().added == 6 + 4);  // With two silent days of each person.
  // The script has no habits of its own.
  const EpisodeInfo oddest = episodes.list({.order = EpisodeQuery::Order::surprise}).at(0);
  CHECK(oddest.reasons.at(0).kind == Reason::Kind::silent);
  Watcher watcher = episodes.watch();
  CHECK(watcher.observe(household_events(20, 1).at(0)).at(0).next.label == "towel");
  CHECK(watcher.advance(household_day(22)).at(0).alarm);
  CHECK(delete_events(store, {.ids = {events[0].id}}).events == 1);
  require_sound(path);
  CHECK(store.info().format_version == 2);
}

TEST_CASE("every fixture keeps its contents through writes and through compaction") {
  for (const auto& fixture : {std::pair{"format1", "e830b636e18e4225"},
                              {"format1-boats", "02b1d7d23716870d"},
                              {"format2", "60acb10420421092"}}) {
    const std::string name = fixture.first;
    const Scratch scratch;
    const auto path = scratch / "s.stem";
    const auto copy = scratch / "compacted.stem";
    CAPTURE(name);
    for (const auto& each : {path, copy})
      write_file(each, read_file(fmt::format(STEMDB_FIXTURES "/{}.stem", name)));
    require_sound(path);
    CHECK(archive_of(path).ends_with(fmt::format("{{\"checksum\":\"{}\"}}}}\n", fixture.second)));
    check_recall_of_some(Store::open(path));
    compact(copy);
    CHECK(Store::open(copy).info().format_version == 2);
    CHECK(picture_of(copy) == picture_of(path));

    for (const auto& each : {path, copy}) {
      Store store = Store::open(each);
      std::vector<Event> again = drain(store.select());
      again.resize(2000);
      for (Event& event : again) {
        if (event.has("tag")) event.set("tag", event.label("tag") + " again");
      }
      store.append(again);
      delete_events(store, {.ids = {again[5].id, again[1900].id}});
      require_sound(each);
    }
    CHECK(picture_of(copy) == picture_of(path));
    check_recall_of_some(Store::open(path));
  }
}

TEST_CASE("a day is not silent if a dropped episode of 0.1.0 reaches into it") {
  const Scratch scratch;
  std::ifstream archive{STEMDB_FIXTURES "/format1-nights.jsonl"};
  restore(archive, scratch / "s.stem");
  Episodes episodes{Store::open(scratch / "s.stem")};
  episodes.consolidate();
  const Interval day = Zone{}.parse_interval("2017-06-13");
  const auto found = episodes.list({.interval = day});
  REQUIRE(found.size() == 1);
  CHECK(found[0].span.to == day.from + std::chrono::hours{6});
}

}  // namespace
}  // namespace stemdb::testing
