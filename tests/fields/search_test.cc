// The tree and its sketches against a search of every node, in learning and in recall.
#include <doctest/doctest.h>

#include <set>
#include <sstream>

#include "engine/fields/index/node_index.h"
#include "engine/fields/learn/input_reader.h"
#include "engine/fields/query/node_query.h"
#include "engine/read/access.h"
#include "engine/store/transaction.h"
#include "query/kernels/dispatch.h"
#include "stemdb/nodes.h"
#include "stemdb/store.h"
#include "stemdb/upkeep.h"
#include "storage/table/table_reader.h"
#include "tests/fields/clustered_world.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using engine::fields::FieldReader;
using engine::fields::Layout;
using engine::fields::NodeQuery;
using storage::NodeRecord;

FieldReader reader_of(const Store& store) { return {engine::Access::view(store), "f"}; }

void change_field(Store& store, const std::function<void(storage::ShelfWriter&, Layout&)>& change) {
  Writer writer = store.write();
  engine::Access::transaction(writer).change([&](engine::Draft& draft) {
    const storage::Catalog& catalog = draft.catalog();
    Layout layout{catalog.schema, catalog.schema.fields[0]};
    change(draft.shelf(engine::fields::shelf_of(catalog.field_columns[0])), layout);
  });
  writer.commit();
}

// Gives the field the tree that format 1 has, with lanes for every part. Without nodes, it also
// gets the header, and so will not round.
void use_old_layout(Store& store) {
  using namespace engine::fields;
  change_field(store, [](storage::ShelfWriter& shelf, Layout& layout) {
    layout.follow({.scales = layout.first_header().scales});
    put_first_header(shelf, layout);
    FieldPages pages{shelf, layout, SIZE_MAX};
    FieldHeader& header = pages.header;
    for (; header.next_index_page > 0; --header.next_index_page)
      pages.index.erase(header.next_index_page - 1);
    header.sketched = false;
    header.live_nodes = 0;
    Lanes lanes{layout, header.origins};
    NodeIndex index{pages, lanes.radii(), *query::usable_kernels().front()};
    pages.for_each_live([&](NodeId id) {
      NodeKey key;
      lanes.encode(pages.node(id), key);
      index.insert(id, key);
      ++header.live_nodes;
    });
    pages.flush();
  });
}

void delete_a_third(Store& store) {
  Deletion deletion;
  for (const Event& event : store.select()) {
    if (event.id % 3 == 0) deletion.ids.push_back(event.id);
  }
  delete_events(store, deletion);
}

// Appends the events, and holds their nodes to a search of all. Returns how many joined a node.
std::size_t append_and_verify(Store& store, const std::vector<Event>& events) {
  const FieldReader before = reader_of(store);
  const Layout& layout = before.layout();
  std::map<NodeId, NodeRecord> nodes;
  before.for_each(
      0, [&](NodeId id, const NodeRecord& node) { return nodes.emplace(id, node).second; });
  NodeId next = before.header().next_node;
  const EventId first = before.view()->source().table.next_id;

  store.append(events);
  const FieldReader after = reader_of(store);
  const query::Source& source = after.view()->source();
  const storage::Rows rows = storage::read_id_range(source.records, source.catalog.layout,
                                                    source.table, first, first + events.size() - 1);
  REQUIRE(rows.size() == events.size());
  const engine::Definition definition{source.catalog};
  engine::fields::InputReader inputs(definition, layout);
  std::size_t joined = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const engine::fields::Input& input = inputs.read(rows, row);
    if (std::ranges::none_of(input, &engine::fields::Reading::present)) continue;
    NodeId winner = next;
    double best = -1;
    for (const auto& [id, node] : nodes) {
      const double choice = choice_if_matching(layout, node, input).value_or(-1);
      if (choice > best) std::tie(winner, best) = std::pair{id, choice};
    }
    REQUIRE(rows.columns[after.column()].values<NodeId>(row)[0] == winner);
    joined += winner == next ? 0 : 1;
    if (winner == next) nodes[next++] = blank_node(layout);
    learn(layout, nodes[winner], input);
  }
  after.for_each(0, [&](NodeId id, const NodeRecord& node) {
    REQUIRE_FALSE(is_outsized(layout, node));
    REQUIRE(
        std::ranges::equal(storage::bytes_of(node.bounds), storage::bytes_of(nodes.at(id).bounds)));
    return true;
  });
  return joined;
}

using Ranking = std::vector<std::pair<double, NodeId>>;

Ranking ranking_of_all(const FieldReader& field, const NodeQuery& query) {
  std::vector<std::tuple<double, std::uint64_t, std::int64_t>> all;
  field.for_each(0, [&](NodeId id, const NodeRecord& node) {
    if (const auto score = query.score(node))
      all.emplace_back(*score, node.events, -std::int64_t{id});
    return true;
  });
  std::ranges::sort(all, std::greater{});
  Ranking ranking;
  for (const auto& [score, events, id] : all) ranking.emplace_back(score, -id);
  return ranking;
}

// What the descent visits if it never gives up, and is told at once what score is of use.
std::set<NodeId> visited_for(const FieldReader& field, const NodeQuery& query, double least_score) {
  std::set<NodeId> visited;
  search_nodes(field, {query.search().terms, least_score, HUGE_VAL},
               [&](NodeId id, const NodeRecord&) {
                 REQUIRE(visited.insert(id).second);
                 return 0.0;
               });
  return visited;
}

// Returns the share of the nodes that the descent needs for the best hits.
double verify_recall(const Store& store, const Store& unpruned, const Cue& cue) {
  const FieldReader field = reader_of(store);
  const NodeQuery query{field, cue};
  Ranking expected = ranking_of_all(field, query);
  const double best = expected.empty() ? 0 : expected[0].first;
  const double least = expected.empty() ? 0 : expected[std::min(cue.k, expected.size()) - 1].first;
  const std::set<NodeId> visited = visited_for(field, query, least);
  for (const auto& [score, id] : expected) {
    if (score >= least) REQUIRE(visited.contains(id));
  }

  expected.erase(expected.begin(), expected.begin() + std::min(cue.offset, expected.size()));
  expected.resize(std::min(cue.k, expected.size()));
  Ranking found;
  for (const NodeHit& hit : Nodes(store, "f").recall(cue))
    found.emplace_back(hit.score, hit.node.id);
  REQUIRE(found == expected);

  const Completion whole = Nodes(unpruned, "f").complete(cue);
  const Completion completion = Nodes(store, "f").complete(cue);
  REQUIRE(completion.nodes == whole.nodes);
  REQUIRE(completion.extents == whole.extents);
  REQUIRE(std::ranges::includes(visited_for(field, query, best), whole.nodes));
  return static_cast<double>(visited.size()) / std::max(1U, field.header().live_nodes);
}

std::string archive_text(const std::filesystem::path& path) {
  std::string text;
  write_archive(path, [&](std::string_view part) { text += part; });
  return text;
}

Store restored_from(const std::string& archive, const std::filesystem::path& path) {
  std::istringstream text{archive};
  restore(text, path);
  return Store::open(path);
}

Schema one_embedding(double vigilance) {
  return Schema{}.add(Channel::embedding("e", 64)).add(Field{"f", {"e"}, {vigilance}});
}

std::vector<Event> unrelated_embeddings(std::size_t count) {
  std::mt19937_64 random{1};
  std::vector<Event> events;
  Vector vector(64);
  while (events.size() < count) {
    std::ranges::generate(vector, [&] { return static_cast<double>(random() % 2001) - 1000; });
    events.emplace_back(Time{}).set("e", vector);
  }
  return events;
}

}  // namespace

TEST_CASE("every kernel finds the winner among wide nodes, also from a tree of format 1") {
  std::size_t joined = 0;
  std::size_t most_nodes = 0;
  for (std::uint64_t seed = 0; seed < (long_tests() ? 1000 : 48); seed += 2) {
    for (const std::string& kernel : supported_kernels()) {
      CAPTURE(seed);
      CAPTURE(kernel);
      ClusteredWorld world(seed);
      const Scratch scratch;
      Store store = Store::open(scratch / "s.stem", world.schema(), {.kernel = kernel});
      joined += append_and_verify(store, world.events(150));
      if (seed % 12 == 4) use_old_layout(store);
      delete_a_third(store);
      if (seed % 12 == 10) use_old_layout(store);
      CHECK(check(scratch / "s.stem").faults.empty());
      joined += append_and_verify(store, world.events(100));
      const Layout fresh{world.schema(), world.schema().fields[0]};
      CHECK(reader_of(store).header().sketched == fresh.first_header().sketched);
      most_nodes = std::max<std::size_t>(most_nodes, Nodes(store, "f").size());
      CHECK(check(scratch / "s.stem").faults.empty());
    }
  }
  CHECK(joined > 1000);
  CHECK(most_nodes > 150);
}

TEST_CASE("a wide vector joins at the very vigilance, though every code is rounded away from it") {
  constexpr double step = 0.25 / 16;
  for (const std::size_t parts : {32, 256}) {
    const Vector first(parts, 0.875 * step);
    Vector second = first;
    for (std::size_t part = 0; part < parts; ++part)
      second[part] += (part < parts / 2 ? 15.25 : 16.75) * step;
    const Scratch scratch;
    Store store =
        Store::open(scratch / "s.stem",
                    Schema{}.add(Channel::vector("v", parts, {1})).add(Field{"f", {"v"}, {0.75}}));
    const auto is_novel = [&](const Vector& point) {
      return store.append(Event{Time{}}.set("v", point)).placements.at(0).novel;
    };
    CHECK(is_novel(first));
    CHECK_FALSE(is_novel(second));
    second[0] += step / 1024;
    CHECK(is_novel(second));
  }
}

TEST_CASE("the tree leads to every node that a cue needs, and to few others") {
  std::size_t cues = 0;
  std::size_t narrowed = 0;
  const auto kernels = supported_kernels();
  for (std::uint64_t seed = 0; seed < (long_tests() ? 1000 : 40); ++seed) {
    CAPTURE(seed);
    ClusteredWorld world(seed);
    const Scratch scratch;
    const auto path = scratch / "s.stem";
    Store store = Store::open(path, world.schema(), {.kernel = kernels[seed / 2 % kernels.size()]});
    store.append(world.events(seed % 2 == 0 ? 200 : 2000));
    if (seed % 3 == 0) delete_a_third(store);
    if (seed % 12 == 10) use_old_layout(store);
    const Store unpruned = Store::open(path, {.prune = false});
    for (int round = 0; round < 20; ++round, ++cues) {
      CAPTURE(round);
      narrowed += verify_recall(store, unpruned, world.cue()) < 0.25 ? 1 : 0;
    }
  }
  CHECK(narrowed > cues / 5);
}

TEST_CASE("the tree rules out whole pages of a wide channel that varies in few ways") {
  std::mt19937_64 random{1};
  const auto unit = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
  std::array<Vector, 2> directions{Vector(64), Vector(64)};
  for (Vector& direction : directions) std::ranges::generate(direction, unit);
  std::vector<Event> events;
  while (events.size() < 4000) {
    const std::array along{unit(), unit()};
    Vector point(64);
    for (std::size_t part = 0; part < point.size(); ++part)
      point[part] = along[0] * directions[0][part] + along[1] * directions[1][part];
    events.emplace_back(Time{}).set("v", point);
  }
  const Scratch scratch;
  Store store =
      Store::open(scratch / "s.stem",
                  Schema{}.add(Channel::vector("v", 64, {1})).add(Field{"f", {"v"}, {0.995}}));
  store.append(events);
  const FieldReader field = reader_of(store);
  REQUIRE(field.header().live_nodes > 3000);

  std::vector<double> origins = field.header().origins;
  engine::fields::Lanes lanes{field.layout(), origins};
  engine::fields::Probe probe;
  lanes.encode({{.present = true, .numbers = events[0].vector("v")}}, probe);
  std::vector visited{field.header().root_page};
  storage::NodeIndexPage page;
  for (std::size_t next = 0; next < visited.size(); ++next) {
    engine::fields::read_page(field.shelf(), visited[next], field.layout(), page);
    const std::uint32_t passed = entries_matching(page, probe, *query::usable_kernels().front());
    for (std::size_t entry = 0; entry < page.entries.size() && page.height > 0; ++entry) {
      if ((passed >> entry & 1) != 0) visited.push_back(page.entries[entry]);
    }
  }
  CHECK(visited.size() < field.header().next_index_page / 8);
}

TEST_CASE("recall finds nodes that an edited archive made larger than the vigilance allows") {
  const Scratch scratch;
  std::vector<Event> events{Event{Time{}}.set("x", 0), Event{Time{}}.set("x", 0.4)};
  for (int x = 1; x < 2000; ++x) events.push_back(Event{Time{}}.set("x", -x));
  Store::open(scratch / "lax.stem",
              Schema{}.add(Channel::number("x", {1})).add(Field{"f", {"x"}, {0.5}}))
      .append(events);
  std::string text = archive_text(scratch / "lax.stem");
  const std::string_view lax = R"("vigilance":[0.5])";
  text.replace(text.find(lax), lax.size(), R"("vigilance":[0.99])");
  text.replace(text.rfind(R"({"end")"), std::string::npos, "{\"end\":{}}\n");
  Store strict = restored_from(text, scratch / "strict.stem");
  CHECK(Nodes(strict, "f").recall(Cue{}.where(Cue{}.near("x", 0.4))).size() == 1);
  CHECK(check(scratch / "strict.stem").faults.empty());

  change_field(strict, [](storage::ShelfWriter& shelf, Layout& layout) {
    engine::fields::FieldPages pages(shelf, layout, 0);
    pages.header.outsized = false;
    pages.flush();
  });
  CHECK_FALSE(check(scratch / "strict.stem").faults.empty());

  // Format 1 has neither that flag, nor a count of members.
  change_field(strict, [](storage::ShelfWriter& shelf, Layout& layout) {
    engine::fields::FieldPages pages(shelf, layout, 0);
    pages.header.members.reset();
    pages.flush();
  });
  for (const int x : {-1, -2}) {
    CHECK(Nodes(strict, "f").recall(Cue{}.where(Cue{}.near("x", 0.4))).size() == 1);
    CHECK(check(scratch / "strict.stem").faults.empty());
    strict.append(Event{Time{}}.set("x", x));
  }
}

TEST_CASE("copies of a field go on rounding its embeddings, or not") {
  const std::vector<Event> events = unrelated_embeddings(40);
  for (const bool old : {false, true}) {
    CAPTURE(old);
    const Scratch scratch;
    const auto path = scratch / "s.stem";
    Store store = Store::open(path, one_embedding(1));
    if (old) use_old_layout(store);
    store.append(events);
    const double bound = reader_of(store).fetch(0).bounds[0];
    CHECK((bound == static_cast<float>(bound)) == !old);

    salvage(path, scratch / "salvaged.stem");
    for (Store copy : {restored_from(archive_text(path), scratch / "restored.stem"),
                       Store::open(scratch / "salvaged.stem")}) {
      CHECK(reader_of(copy).header().sketched);
      copy.append(events);
      CHECK(Nodes(copy, "f").size() == events.size());
      CHECK(Nodes(copy, "f").list(0, 10, Cue{}.near("e", events[7].vector("e"))).size() == 1);
    }
  }
}

TEST_CASE("a node of one embedding takes under nine bytes a part") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", one_embedding(0.9));
  store.append(unrelated_embeddings(1000));
  const FieldReader field = reader_of(store);
  REQUIRE(field.header().live_nodes == 1000);
  std::size_t bytes = 0;
  field.shelf().for_each([&](std::uint64_t, storage::Ref ref) {
    bytes += field.shelf().records().get(ref).head().size();
  });
  CHECK(bytes < 9 * 64 * 1000);
}

TEST_CASE("check finds a sketch that does not describe its node") {
  using Spoil = void (*)(storage::LeafSketches&);
  for (const Spoil spoil : std::initializer_list<Spoil>{
           [](auto& all) { all.unseen = 2; }, [](auto& all) { ++all.sums[1]; },
           [](auto& all) { ++all.sizes[1]; }, [](auto& all) { ++all.corners.back(); },
           [](auto& all) { all.widths = all.corners; },
           [](auto& all) { all.corners.pop_back(); }}) {
    const Scratch scratch;
    Store store = Store::open(scratch / "s.stem", one_embedding(0.9));
    store.append(unrelated_embeddings(3));
    change_field(store, [spoil](storage::ShelfWriter& shelf, Layout& layout) {
      engine::fields::FieldPages pages(shelf, layout, 0);
      spoil(pages.index.edit(0).sketches.at(0));
      pages.flush();
    });
    CHECK_FALSE(check(scratch / "s.stem").faults.empty());
  }
}

}  // namespace stemdb::testing
