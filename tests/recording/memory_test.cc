// Stores that have no file.
#include "stemdb/episodes.h"
#include "stemdb/upkeep.h"
#include "tests/support/household.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

void live_a_week(Store store) {
  for (const Event& event : household_events(0, 7)) store.append(event);
  Episodes{store}.learn(household_layout(), {.max_states = 2});
  Episodes{store}.consolidate({.interval = {.to = household_day(2)}, .drop_events = true});
  delete_events(store, {.ids = {100}});
  Writer abandoned = store.write();
  abandoned.append(Event{household_day(9)}.set("person", "guest"));
}

TEST_CASE("a store in memory holds what one in a file does, and backup saves it") {
  const Scratch scratch;
  const Store in_memory = Store::in_memory(household_schema());
  const Store in_file = Store::open(scratch / "file.stem", household_schema());
  live_a_week(in_memory);
  live_a_week(in_file);
  CHECK(picture_of(in_memory) == picture_of(in_file));

  CHECK(backup(in_memory, scratch / "saved.stem") == backup(in_file, scratch / "copy.stem"));
  CHECK(check(scratch / "saved.stem").faults.empty());
  CHECK(picture_of(scratch / "saved.stem") == picture_of(in_file));
  check_refused(ErrorCode::invalid_argument, "already exists",
                [&] { backup(in_memory, scratch / "saved.stem"); });
  check_refused(ErrorCode::invalid_argument, "whole store", [&] {
    backup(in_memory.scoped({{"person", "ann"}}), scratch / "ann.stem");
  });
}

TEST_CASE("a snapshot of a store in memory outlives later writes and the store's handles") {
  std::optional<Store> store = Store::in_memory(household_schema());
  store->append(household_events(0, 20));
  const Snapshot before = store->snapshot();
  const auto event = store->get(7);
  delete_events(*store, {.selection = Selection{}});
  CHECK(store->info().file_bytes < before.info().file_bytes / 3);
  store.reset();
  CHECK(before.get(7) == event);
  CHECK(before.size() == 320);
}

}  // namespace
}  // namespace stemdb::testing
