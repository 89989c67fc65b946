// Consolidating again, dropping events, forgetting and erasing.
#include "engine/episodes/store/episode_reader.h"
#include "engine/read/access.h"
#include "engine/store/transaction.h"
#include "stemdb/upkeep.h"
#include "tests/episodes/month.h"

namespace stemdb::testing {
namespace {

using engine::episodes::EpisodeReader;

const Recipe exact{.exact = true};

Event siren(Time time) { return Event{time}.set("action", "siren"); }

TEST_CASE_FIXTURE(Month, "consolidating again handles only what is new or changed") {
  CHECK(episodes.consolidate({0, days(21, 24), exact}).added == 4);
  const auto before = all_of(episodes.mems());
  const auto again = episodes.consolidate({0, days(21, 24)});
  CHECK(again.unchanged == 4);
  CHECK(all_of(episodes.mems()) == before);

  const EpisodeId id = on(23).id;
  episodes.pin(id);
  store.append(siren(midnight(23) + 3h));
  const auto result = episodes.consolidate({0, days(21, 25)});
  CHECK(std::tuple{result.added, result.replaced, result.unchanged} == std::tuple{1, 1, 3});
  CHECK(on(23).id == id);
  CHECK(on(23).pinned);
  CHECK(bench::same_steps(truth(23), recalled(23)));
}

TEST_CASE_FIXTURE(Month, "old episodes keep their script after relearning and reopening") {
  episodes.consolidate({0, days(21, 21), exact});
  CHECK(episodes.learn(Home::layout(), {.interval = days(26, 26)}).version == 2);
  CHECK(episodes.consolidate({0, days(21, 22)}).unchanged == 1);
  episodes = Episodes{Store::open(scratch / "home.stem", Options{.read_only = true})};
  CHECK(on(21).script == 1);
  CHECK(on(22).script == 2);
  CHECK(bench::same_steps(truth(21), recalled(21)));
  CHECK(episodes.scripts().at(0).layout == Home::layout());
}

TEST_CASE_FIXTURE(Month, "dropping events does what its preview says, and mems outlive them") {
  store.add_channel(Channel::text("note"));
  store.append(siren(midnight(22) + 3h).set("note", "next door"));
  store.append(Event{midnight(22) + 4h}.set("note", "takes no part"));
  auto events = all_of(store, days(22, 22));
  std::erase_if(events, [](const Event& event) { return !event.has("action"); });
  const auto size = store.size();

  ConsolidateOptions options{0, days(22, 22), Recipe{.exact = true, .tolerance = 0s}};
  options.drop_events = options.preview = true;
  const auto preview = episodes.consolidate(options).drop;
  CHECK(store.size() == size);
  CHECK(episodes.list().empty());
  CHECK(preview.events == events.size());
  CHECK(preview.time_recalled == doctest::Approx(1));
  CHECK(preview.lost_channels == std::vector<std::string>{"note"});

  options.preview = false;
  CHECK(episodes.consolidate(options).drop.events == preview.events);
  CHECK(store.size() == size - events.size());
  CHECK(all_of(store, days(22, 22)).size() == 1);
  CHECK(bench::same_steps(bench::timeline_of(events, Home::layout(), midnight(23)), recalled(22)));
  const auto hits = episodes.mems().recall(Cue{}.is("action", "siren"));
  REQUIRE(hits.size() == 1);
  CHECK(hits[0].event.time == midnight(22) + 3h);
  CHECK(all_of(episodes.mems(), days(1, 21)).empty());

  SUBCASE("a late event never replaces the episode") {
    const EpisodeInfo dropped = on(22);
    store.append(siren(midnight(22) + 5h));
    const auto result = episodes.consolidate({.interval = days(22, 22), .redo = true});
    CHECK(std::tuple{result.added, result.replaced, result.sealed} == std::tuple{1, 0, 1});
    const auto both = episodes.list();
    CHECK(both.at(0).mems == dropped.mems);
    CHECK(both.at(1).span == Interval{midnight(22) + 5h, midnight(22) + 5h});
    CHECK(episodes.consolidate({.interval = days(22, 22)}).unchanged == 1);
  }
}

TEST_CASE_FIXTURE(Month, "the space that a drop reports includes the table of mems and the tally") {
  ConsolidateOptions options{.interval = days(1, 10), .drop_events = true, .preview = true};
  const std::uint64_t promised = episodes.consolidate(options).drop.episode_bytes;
  options.preview = false;
  CHECK(episodes.consolidate(options).drop.episode_bytes == promised);
  double stored = 0;
  for (const EpisodeInfo& info : episodes.list()) stored += info.bytes;
  for (const ChannelInfo& channel : episodes.mems().info().channels) stored += channel.bytes;
  const auto view = engine::Access::view(store);
  for (const auto& [id, root] : view->source().root.shelves) {
    if (id.kind != storage::ShelfKind::dropped) continue;
    view->source().shelf(id).for_each([&](std::uint64_t /*page*/, storage::Ref ref) {
      stored += view->records().get(ref).head().size();
    });
  }
  CHECK(promised == doctest::Approx(stored).epsilon(0.08));
}

TEST_CASE_FIXTURE(Month, "dropping events by a named recipe first restores what was forgotten") {
  episodes.consolidate({0, days(22, 23), exact});
  const bench::Timeline before = truth(22);
  episodes.forget({latest_time});
  episodes.consolidate({.interval = days(22, 22), .recipe = exact, .drop_events = true});
  CHECK(bench::same_steps(before, recalled(22)));
  episodes.consolidate({.interval = days(23, 23), .drop_events = true});
  CHECK(on(23).mems == 0);
}

TEST_CASE_FIXTURE(Month, "dropping events marks the episodes of other layouts too") {
  episodes.learn({.observed = "task", .bound = EpisodeLayout::Bound::gap, .gap = 48h});
  episodes.consolidate({2, {}, exact});
  const EpisodeInfo before = episodes.list().at(0);
  episodes.consolidate({.script = 1, .interval = days(5, 5), .drop_events = true});
  const auto result = episodes.consolidate({.script = 2, .redo = true});
  CHECK(std::tuple{result.added, result.replaced, result.sealed} == std::tuple{0, 0, 1});
  CHECK(episodes.reconstruct(before.id).steps.size() == before.steps);
}

TEST_CASE_FIXTURE(Month, "a mem is forgotten at the age that its gain gives, unless pinned") {
  episodes.consolidate({0, days(23, 24), exact});
  episodes.pin(on(23).id);
  const auto mems = EpisodeReader(engine::Access::view(store)).episode(on(24).id).mems;
  const auto fades = [](const storage::Mem& mem) {
    const double strength = 86'400e6 * std::max<double>(mem.gain, 0.1);
    return mem.to + Duration{std::llround(strength * std::log(20))};
  };
  const Time first = fades(std::ranges::min(mems, {}, fades));
  const auto events = store.size();
  CHECK(episodes.forget({first - 1s, 24h}).forgotten.empty());
  CHECK(episodes.forget({.at = first + 1s, .scale = 24h, .preview = true}).forgotten.size() == 1);
  CHECK(on(24).exact);
  CHECK(episodes.forget({first + 1s, 24h}).forgotten.size() == 1);
  CHECK_FALSE(on(24).exact);

  CHECK(episodes.forget({latest_time}).kept == on(23).mems);
  CHECK(on(23).exact);
  CHECK(on(24).forgotten == mems.size());
  CHECK(recalled(24).size() == truth(24).size());
  CHECK(all_of(episodes.mems(), {midnight(24) + 1us}).empty());
  CHECK(store.size() == events);
  CHECK(episodes.consolidate({0, days(23, 24)}).unchanged == 2);
  CHECK_THROWS_AS(episodes.forget({.threshold = 1}), Error);
}

TEST_CASE_FIXTURE(Month, "erasure takes what only the deleted events supported") {
  episodes.consolidate({0, days(21, 23), exact});
  const auto erase = [&](const Selection& selection) {
    return delete_events(store, {.selection = selection});
  };
  const auto is_used = [&](const char* channel, const char* label) {
    for (const EpisodeInfo& episode : episodes.list()) {
      const Reconstruction recalled = episodes.reconstruct(episode.id);
      const auto level =
          std::ranges::find(recalled.layout.goals, channel) - recalled.layout.goals.begin();
      for (const RecalledStep& step : recalled.steps) {
        const Recalled& goal = step.goals.at(level);
        if (goal.source == Recalled::Source::remembered && goal.label == label) return true;
      }
    }
    return false;
  };
  SUBCASE("with the events") {}
  SUBCASE("after they were dropped") {
    episodes.consolidate({.interval = days(21, 23), .drop_events = true});
  }
  REQUIRE(is_used("task", "plumber"));
  const auto erasure = erase({days(22, 22), Cue{}.is("task", "plumber")});
  CHECK(erasure.episodes == 0);
  CHECK(erasure.scripts.empty());
  CHECK_FALSE(is_used("task", "plumber"));
  CHECK(is_used("activity", "leak"));
  CHECK(episodes.mems().recall(Cue{}.is("task", "plumber")).empty());
  CHECK_FALSE(on(22).exact);

  const EpisodeId id = on(22).id;
  CHECK(erase({days(22, 22)}).episodes == 1);
  CHECK_FALSE(is_used("activity", "leak"));
  CHECK_THROWS_WITH(static_cast<void>(episodes.reconstruct(id)), doctest::Contains("no episode"));
}

TEST_CASE("check finds episodes that do not fit their script, rows or index") {
  Scratch scratch;
  Store store = Store::open(scratch / "home.stem", Home::schema());
  store.append(Home().day(midnight(1)));
  Episodes episodes{store};
  episodes.learn(Home::layout());
  episodes.consolidate();
  const storage::Episode intact = EpisodeReader(engine::Access::view(store)).episode(1);
  const auto fault_after = [&](const auto& spoil) {
    storage::Episode episode = intact;
    spoil(episode);
    Writer writer = store.write();
    engine::Access::transaction(writer).change([&](engine::Draft& draft) {
      draft.shelf({storage::ShelfKind::episodes}).put(1, storage::encode_episode(episode));
    });
    writer.commit();
    return first_fault(store);
  };
  const auto names = [](const std::string& fault, const char* cause) {
    return fault.find(cause) != std::string::npos;
  };
  CHECK(names(fault_after([](auto& e) { e.mems[0].last = e.steps; }), "malformed"));
  CHECK(names(fault_after([](auto& e) { e.mems[0].variable = 9; }), "does not fit"));
  CHECK(names(fault_after([](auto& e) { e.mems[0].code = 999; }), "label is missing"));
  CHECK(names(fault_after([](auto& e) { e.script = 2; }), "script is missing"));
  CHECK(names(fault_after([](auto& e) { e.mems.pop_back(); }), "no episode"));
  CHECK(names(fault_after([](auto& e) { e.span.to += 1h; }), "index"));
  CHECK(fault_after([](auto& /*e*/) {}).empty());
}

}  // namespace
}  // namespace stemdb::testing
