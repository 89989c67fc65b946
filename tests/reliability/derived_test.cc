// Takes every registered kind of derived data through all of upkeep. A new kind fails here until
// the household holds some of it, and picture_of() shows it.
#include "engine/upkeep/derived_kinds.h"
#include "tests/reliability/damaged.h"

namespace stemdb::testing {
namespace {

using engine::upkeep::Derived;
using engine::upkeep::derived_kinds;
using ShelvedRecords = std::map<std::pair<storage::ShelfId, std::uint64_t>, std::string>;

ShelvedRecords records_on(storage::ShelfKind kind, const std::filesystem::path& store) {
  const auto view = engine::view_of(engine::open_sound(store));
  ShelvedRecords records;
  for (const auto& shelf : view->source().root.shelves) {
    if (shelf.first.kind != kind) continue;
    view->source().shelf(shelf.first).for_each([&](std::uint64_t index, storage::Ref ref) {
      records[{shelf.first, index}] = storage::text_of(view->records().get(ref).head());
    });
  }
  return records;
}

struct EveryKind : Damaged {
  EveryKind() {
    {
      Writer writer = Store::open(path).write();
      writer.set_scale("power", {});
      writer.commit();
    }
    compact(path);
  }

  void for_each_shelf(const auto& visit) const {
    for (const Derived* kind : derived_kinds()) {
      for (const storage::ShelfKind shelf : kind->shelves()) {
        CAPTURE(static_cast<int>(shelf));
        const ShelvedRecords records = records_on(shelf, path);
        REQUIRE_FALSE(records.empty());
        visit(*kind, shelf, records);
      }
    }
  }
};

TEST_CASE_FIXTURE(EveryKind, "every kind of derived data survives every kind of copy") {
  SUBCASE("backup") { backup(path, target); }
  SUBCASE("salvage") { CHECK(salvage(path, target).faults.empty()); }
  SUBCASE("archive") { restore_text(archive_of(path), target); }
  CHECK(check(target).contents == whole);
  CHECK(picture_of(target) == picture_of(path));
  for_each_shelf([&](const Derived& /*kind*/, auto shelf, const ShelvedRecords& records) {
    // An index is built again, and mems may get new ids, so the bytes can differ.
    const auto place = &ShelvedRecords::value_type::first;
    CHECK(std::ranges::equal(records_on(shelf, target), records, {}, place, place));
  });
}

TEST_CASE_FIXTURE(EveryKind, "every kind finds damage to its own shelves, and salvage passes it") {
  const std::string intact = read_file(path);
  for_each_shelf([&](const Derived& kind, auto /*shelf*/, const ShelvedRecords& records) {
    const auto place = records.rbegin()->first;
    flip([&](const query::Source& source) { return source.shelf(place.first).ref(place.second); });
    engine::upkeep::FaultList found;
    kind.check(engine::view_of(engine::open_sound(path)), found);
    CHECK_FALSE(found.faults().empty());
    CHECK(salvaged().contents.events == whole.events);
    Store::destroy(target);
    write_file(path, intact);
  });
}

TEST_CASE_FIXTURE(EveryKind, "deleting every event reaches every shelf of derived data") {
  backup(path, target);
  {
    Store store = Store::open(target);
    delete_events(store, {.selection = Selection{}});
  }
  require_sound(target);
  CHECK(check(target).contents == Contents{.scripts = 1});
  for_each_shelf([&](const Derived& /*kind*/, auto shelf, const ShelvedRecords& records) {
    CHECK(records_on(shelf, target) != records);
  });
}

TEST_CASE_FIXTURE(Damaged, "a shelf that no kind claims is a fault") {
  corrupt([](engine::Draft& draft) {
    draft.shelf({storage::ShelfKind{99}}).put(0, storage::Bytes(8));
  });
  CHECK(text_of(check(path).faults) == "records: a shelf is of no known kind\n");
}

}  // namespace
}  // namespace stemdb::testing
