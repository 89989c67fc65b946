// Blocks in the order of their tracks, and branches that list those, answer as plain loops do.
#include <doctest/doctest.h>

#include "engine/read/access.h"
#include "engine/store/transaction.h"
#include "stemdb/store.h"
#include "stemdb/upkeep.h"
#include "storage/table/branch.h"
#include "tests/support/reference.h"
#include "tests/support/scratch.h"
#include "tests/support/small_blocks.h"
#include "tests/support/visits.h"

namespace stemdb::testing {
namespace {

// The heights at which some branch lists tracks by person.
void find_lists(const query::Source& source, const storage::Subtree& tree, std::set<int>& heights) {
  if (tree.height == 0) return;
  const storage::Branch branch{source.records, tree};
  if (branch.listed(0) != 0) heights.insert(static_cast<int>(tree.height));
  for (std::size_t i = 0; i < branch.size(); ++i) find_lists(source, branch.child(i), heights);
}

void check_answers(const std::filesystem::path& path, const std::vector<Event>& events,
                   Visits& visits) {
  REQUIRE(check(path).faults.empty());
  const Schema schema = Visits::schema();
  const AutoScales scales = reference_scales(schema, events);
  std::vector<Store> stores;
  for (const std::string& kernel : supported_kernels())
    stores.push_back(Store::open(path, {.kernel = kernel}));
  REQUIRE(drain(stores[0].select()) == events);
  for (std::size_t i = 0; i < 24; ++i) {
    CAPTURE(i);
    const Cue cue = visits.cue(events);
    const std::vector<Scored> expected = reference_recall(schema, events, cue, scales);
    for (const Store& store : stores) REQUIRE(scores_of(store.recall(cue)) == expected);
    REQUIRE(std::ranges::equal(stores[0].recall_ids(cue), expected, {}, {}, &Scored::id));
    if (i % 4 != 0) continue;
    const Event& middle = events[events.size() * (i + 1) / 26];
    REQUIRE(stores[0].get(middle.id) == middle);
    const Selection selection{{middle.time, middle.time + std::chrono::seconds{i * 90}},
                              i % 8 == 0 ? Cue{} : Cue{}.is("activity", "a3"),
                              i % 3 == 0};
    REQUIRE(drain(stores[0].select(selection)) == reference_select(schema, events, selection));
  }
}

TEST_CASE("events in tracks are recalled exactly, through appends and deletions") {
  std::set<int> heights;
  for (std::uint64_t seed = 0; seed < (long_tests() ? 60 : 5); ++seed) {
    CAPTURE(seed);
    const Scratch scratch;
    const auto path = scratch / "s.stem";
    Store store = Store::open(path, Visits::schema());
    Visits visits{seed};
    std::vector<Event> events;
    append_to_both(store, events, visits.events(12'000));
    rebuild_with_small_blocks(store, 700, 4);
    const auto view = engine::Access::view(store);
    find_lists(view->source(), view->source().table.runs.at(0), heights);
    check_answers(path, events, visits);

    const EventId first = 3000 + 100 * seed;
    std::vector<EventId> going(500);
    std::iota(going.begin(), going.end(), first);
    delete_events(store, {.ids = going});
    std::erase_if(events, [&](const Event& event) { return event.id - first < going.size(); });
    append_to_both(store, events, visits.events(5000));
    check_answers(path, events, visits);
  }
  CHECK(heights == std::set{1, 2});
}

TEST_CASE("ties come latest first from a wide branch and a run that overlaps it") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", Visits::schema());
  std::vector<Event> events;
  const auto append = [&](int count, int step, int delay) {
    std::vector<Event> added;
    added.reserve(count);
    for (int i = 0; i < count; ++i)
      added.push_back(Event{Time{std::chrono::seconds{i * step + delay}}}.set("activity", "idle"));
    append_to_both(store, events, std::move(added));
  };
  append(600, 10, 0);
  rebuild_with_small_blocks(store, 10, 64);
  append(60, 100, 45);
  REQUIRE(engine::Access::view(store)->source().table.runs.size() == 2);
  for (std::size_t k = 1; k < 200; ++k) {
    const Cue cue = Cue{}.is("activity", "idle").top(k);
    REQUIRE(scores_of(store.recall(cue)) == reference_recall(Visits::schema(), events, cue, {}));
  }
}

TEST_CASE("check finds a list that hides a track") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", Visits::schema());
  store.append(Visits{1}.events(9000));
  Writer writer = store.write();
  engine::Access::transaction(writer).change([](engine::Draft& draft) {
    storage::Subtree& run = draft.table(storage::TableId::events).runs[0];
    auto children = storage::Branch{draft.records(), run}.decode();
    auto& tracks = children[0].key.tracks;
    REQUIRE(tracks);
    if (tracks) tracks->marks[0] = 0xFFFF;
    draft.records().drop(run.ref);
    run = storage::put_branch(draft.records(), children, true).tree;
  });
  writer.commit();
  CHECK(check(scratch / "s.stem").faults.at(0).what ==
        "events: a list of tracks does not cover them");
}

}  // namespace
}  // namespace stemdb::testing
