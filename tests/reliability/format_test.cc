// format1.stem holds every kind of record of 0.1.0. It is never made again: each later release
// must go on reading it.
#include <fmt/core.h>

#include <algorithm>

#include "stemdb/episodes.h"
#include "stemdb/nodes.h"
#include "tests/reliability/soundness.h"
#include "tests/support/reference.h"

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
  CHECK(episodes.consolidate().added == 6);
  CHECK(delete_events(store, {.ids = {events[0].id}}).events == 1);
  require_sound(path);
}

}  // namespace
}  // namespace stemdb::testing
