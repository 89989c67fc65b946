// What deleting events and checking a store use of fields, and learning in little memory.
#include <doctest/doctest.h>

#include "engine/fields/learn/input_reader.h"
#include "engine/fields/learn/learner.h"
#include "engine/fields/learn/learning.h"
#include "engine/read/access.h"
#include "engine/store/transaction.h"
#include "engine/upkeep/derived/nodes/node_data.h"
#include "stemdb/nodes.h"
#include "stemdb/store.h"
#include "storage/table/table_reader.h"
#include "tests/fields/random_world.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

namespace fields = engine::fields;
using namespace std::chrono_literals;
using Ids = std::vector<NodeId>;

template <class Change>
void commit(Store& store, Change change) {
  Writer writer = store.write();
  engine::Access::transaction(writer).change(change);
  writer.commit();
}

auto erase(Store& store, const std::function<bool(EventId)>& doomed) {
  Deletion deletion;
  for (const Event& event : store.select()) {
    if (doomed(event.id)) deletion.ids.push_back(event.id);
  }
  return delete_events(store, deletion).nodes;
}

std::string first_fault(const Store& store) {
  engine::upkeep::FaultList found;
  engine::upkeep::NodeData{}.check(engine::Access::view(store), found);
  return found.faults().empty() ? "" : found.faults().front().what;
}

void check_tallies(const Store& store, const std::string& field) {
  std::map<NodeId, std::vector<Time>> members;
  for (const Event& event : store.select()) {
    if (event.nodes.contains(field)) members[event.nodes.at(field)].push_back(event.time);
  }
  const Nodes nodes(store, field);
  REQUIRE(nodes.size() == members.size());
  for (const Node& node : nodes.list()) {
    const std::vector<Time>& times = members.at(node.id);
    REQUIRE((node.events == times.size() && node.first == times[0] && node.last == times.back()));
  }
  CHECK(first_fault(store) == "");
}

// Nodes: 0 has events 1 to 3, and 1 has event 4. The codes of "a" and "b" are 0 and 1.
struct Small {
  Small() {
    store.append(Event{Time{1s}}.set("x", 0).set("tag", "a"));
    store.append(Event{Time{2s}}.set("x", 0));
    store.append(Event{Time{3s}}.set("x", 0));
    store.append(Event{Time{4s}}.set("x", 5).set("tag", "b"));
  }

  Scratch scratch;
  Store store = Store::open(scratch / "s.stem", Schema{}
                                                    .add(Channel::number("x", {1}))
                                                    .add(Channel::symbol("tag"))
                                                    .add(Field{"f", {"x", "tag"}}));
};

}  // namespace

TEST_CASE("nodes follow their events through deletions and further learning") {
  for (std::uint64_t seed = 0; seed < (long_tests() ? 200 : 12); ++seed) {
    CAPTURE(seed);
    RandomWorld world(seed);
    const Scratch scratch;
    Store store = Store::open(scratch / "s.stem", world.schema());
    for (const EventId one_in : {7, 2, 1, 3}) {
      store.append(world.events(400));
      for (const Field& field : world.schema().fields) check_tallies(store, field.name);
      erase(store, [one_in](EventId id) { return id % one_in == 0; });
      for (const Field& field : world.schema().fields) check_tallies(store, field.name);
    }
  }
}

TEST_CASE_FIXTURE(Small, "a deletion names its nodes, whose ids are not used again") {
  const auto affected = erase(store, [](EventId id) { return id == 1 || id == 4; });
  REQUIRE(affected.size() == 1);
  CHECK(affected.at("f").removed == Ids{1});
  CHECK(affected.at("f").surviving == Ids{0});
  CHECK_FALSE(Nodes(store, "f").get(1));
  CHECK(store.append(Event{Time{}}.set("x", 5)).placements.at(0).node == 2);
}

TEST_CASE_FIXTURE(Small, "dropped events go on counting") {
  commit(store, [](engine::Draft& draft) {
    storage::RowSet first;
    first.add({storage::micros(Time{1s}), 1});
    draft.table_writer(storage::TableId::events).erase(first);
  });
  CHECK(erase(store, [](EventId id) { return id == 2 || id == 3; }).at("f").removed.empty());
  const Node node = Nodes(store, "f").list().at(0);
  CHECK(node.events == 1);
  CHECK(node.first == Time{1s});
  CHECK(first_fault(store) == "");
}

TEST_CASE_FIXTURE(Small, "verification finds records that disagree") {
  const auto fault_after =
      [&](const std::function<void(fields::FieldPages&)>& spoil) -> std::string {
    commit(store, [&](engine::Draft& draft) {
      const Schema& schema = draft.catalog().schema;
      fields::Layout layout{schema, schema.fields[0]};
      fields::FieldPages pages(draft.shelf(fields::shelf_of(2)), layout, 0);
      spoil(pages);
      pages.flush();
    });
    return first_fault(store);
  };
  // Each fault is one that is looked for earlier than those before it.
  CHECK(fault_after([](auto&) {}).empty());
  CHECK(fault_after([](auto& pages) { --pages.edit_node(0).events; }).ends_with("all its events"));
  CHECK(fault_after([](auto& pages) { pages.edit_node(0).bounds[0] = -1; }).ends_with("describe"));
  CHECK(fault_after([](auto& pages) { pages.edit_node(0).bounds[0] = 1; }).ends_with("box"));
  CHECK(fault_after([](auto& pages) { ++pages.header.live_nodes; }).ends_with("count of nodes"));
  CHECK(fault_after([](auto& pages) {
          pages.index.edit(0).entries[1] = 0;
        }).ends_with("twice in its index"));
}

TEST_CASE("little memory changes nothing that is learned") {
  RandomWorld world(5);
  const std::vector<Event> events = world.events(2500);
  Schema schema = world.schema();
  schema.fields = {{"online", {"vector", "symbol"}, {0.8}}};
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", schema);
  store.append(events);
  const auto add_twin = [&](engine::Draft& draft, const char* name) {
    storage::Catalog catalog = draft.catalog();
    catalog.add(Field{name, {"vector", "symbol"}, {0.8}});
    draft.redefine(engine::Definition{std::move(catalog)});
  };
  commit(store, [&](engine::Draft& draft) {
    add_twin(draft, "pieces");
    fields::learn_from_stored_events(draft, 4000);
    add_twin(draft, "forgetful");
    fields::Learner learner(draft, 2, 20'000);
    fields::InputReader inputs(draft.definition(), learner.layout());
    const storage::Rows rows = storage::read_id_range(
        draft.records(), draft.catalog().layout, draft.table(storage::TableId::events), 1, 2500);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      learner.learn(inputs.read(rows, row), rows.times[row]);
    }
    learner.flush();
  });
  const auto expected = Nodes(store, "online").list();
  CHECK(expected.size() > 200);
  CHECK(Nodes(store, "pieces").list() == expected);
  CHECK(Nodes(store, "forgetful").list() == expected);
  check_tallies(store, "pieces");
}

}  // namespace stemdb::testing
