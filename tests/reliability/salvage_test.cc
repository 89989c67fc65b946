// Damage to one chosen record: what check says, and what salvage keeps.
#include "storage/lmdb/inspection.h"
#include "storage/table/branch.h"
#include "tests/reliability/damaged.h"

namespace stemdb::testing {
namespace {

using storage::ShelfKind;
using storage::TableId;

TEST_CASE_FIXTURE(Damaged, "a lost block is named by its time, and the others are kept") {
  storage::Extent lost;
  flip([&](const query::Source& source) {
    const auto block = storage::Branch{source.records, source.table.runs.at(0)}.child(1);
    lost = block.extent;
    return block.ref;
  });
  const Interval span{Time{Duration{lost.min_time}}, Time{Duration{lost.max_end}}};
  const Fault fault = check(path).faults.at(0);
  CHECK(fault.what == "events: a record fails its checksum");
  CHECK(fault.span == span);
  CHECK(fault.events == lost.rows);
  check_refused(ErrorCode::damaged, "checksum", [&] { backup(path, target); });
  check_refused(ErrorCode::damaged, "checksum", [&] { compact(path); });
  check_refused(ErrorCode::damaged, "checksum", [&] { archive_of(path); });

  const Findings findings = salvaged();
  REQUIRE(findings.faults.size() == 1);
  CHECK(findings.faults[0].span == span);
  whole.events -= lost.rows;
  CHECK(findings.contents == whole);
}

TEST_CASE_FIXTURE(Damaged, "the blocks under a damaged branch are found again") {
  const std::string picture = picture_of(path);
  flip([](const query::Source& source) { return source.table.runs.at(0).ref; }, 0);
  CHECK(check(path).faults.at(0).events == whole.events);
  CHECK(salvaged().faults.empty());
  CHECK(picture_of(target) == picture);
}

TEST_CASE_FIXTURE(Damaged, "a damaged column costs only its own channel") {
  std::string bytes = read_file(path);
  bytes.at(bytes.find("day 3, \"step\"")) = 'D';
  write_file(path, bytes);
  const Findings findings = salvaged();
  CHECK(text_of(findings.faults) == "'note' in events that are kept\n");
  CHECK(findings.contents == whole);
  CHECK(Store::open(target).recall(Cue{}.has("note")).empty());
}

TEST_CASE_FIXTURE(Damaged, "lost labels, nodes, scripts and episodes are each listed") {
  const auto on_shelf = [&](storage::ShelfId id, std::uint64_t index) {
    flip([&](const query::Source& source) { return source.shelf(id).ref(index); });
  };
  std::string fault;
  std::string loss;
  SUBCASE("labels") {
    on_shelf({ShelfKind::label_pages, 0}, 0);
    fault = loss = "labels of 'person': only 0 of 2 can be read";
  }
  SUBCASE("nodes") {
    on_shelf({ShelfKind::nodes, 10}, 1);
    fault = "the nodes of 'place'";
    loss = "nodes 0 to 31 of 'place'";
  }
  SUBCASE("a field's header") {
    on_shelf({ShelfKind::nodes, 10}, 0);
    fault = "the nodes of 'place'";
    loss = "the scales and the count of the nodes of 'place'";
  }
  SUBCASE("a script") {
    on_shelf({ShelfKind::scripts}, 1);
    fault = loss = "script 1";
  }
  SUBCASE("an episode") {
    on_shelf({ShelfKind::episodes}, 3);
    fault = loss = "episode 3";
  }
  CHECK_MESSAGE(text_of(check(path).faults).find(fault) != std::string::npos, fault);
  const Findings findings = salvaged();
  CHECK_MESSAGE(text_of(findings.faults).find(loss) != std::string::npos, text_of(findings.faults));
  CHECK(findings.contents.events == whole.events);
}

TEST_CASE_FIXTURE(Damaged, "both headers of the file can be lost") {
  const std::string picture = picture_of(path);
  write_file(path, read_file(path).replace(0, 8192, 8192, '\0'));
  CHECK_FALSE(check(path).faults.empty());
  CHECK(salvaged().contents == whole);
  CHECK(picture_of(target) == picture);
}

TEST_CASE_FIXTURE(Damaged, "check finds what has a valid checksum and is still wrong") {
  std::string fault;
  SUBCASE("an extent") {
    corrupt([](engine::Draft& draft) { --draft.table(TableId::events).runs[0].extent.max_end; });
    fault = "an index gives the wrong times";
  }
  SUBCASE("a key") {
    corrupt([](engine::Draft& draft) {
      storage::Subtree& run = draft.table(TableId::events).runs[0];
      auto children = storage::Branch{draft.records(), run}.decode();
      children[1].key.columns[4].corners[0] += 1;
      draft.records().drop(run.ref);
      run = storage::put_branch(draft.records(), children, true).tree;
    });
    fault = "a key does not cover its block";
  }
  SUBCASE("an id") {
    corrupt([](engine::Draft& draft) { --draft.table(TableId::events).next_id; });
    fault = "an id was never given out";
  }
  SUBCASE("a label") {
    corrupt([](engine::Draft& draft) { draft.labels(0).erase({1}); });
    fault = "a label is missing";
  }
  SUBCASE("a leak") {
    corrupt([](engine::Draft& draft) { draft.records().put(storage::Bytes(8)); });
    fault = "1 records belong to nothing";
  }
  const std::string found = text_of(check(path).faults);
  CHECK_MESSAGE(found.find(fault) != std::string::npos, found);
}

TEST_CASE_FIXTURE(Household, "no write trusts a list of unused pages that names a live one") {
  std::string bytes = read_file(path);
  {
    const storage::ByteView file = storage::bytes_of(bytes);
    const auto first = storage::read_file_header(file, 0).value();
    const auto second = storage::read_file_header(file, first.page_size).value();
    const auto& header = first.transaction > second.transaction ? first : second;
    const auto list = storage::TreePage{file, header.page_size, header.free_root}.value(0);
    bytes.replace(
        list.offset, 16,
        storage::text_of(storage::bytes_of(std::array<std::uint64_t, 2>{1, header.main_root})));
  }
  write_file(path, bytes);
  check_refused(ErrorCode::damaged, "two uses", [&] { Store::open(path).append(Event{Time{}}); });
  CHECK(read_file(path) == bytes);
}

}  // namespace
}  // namespace stemdb::testing
