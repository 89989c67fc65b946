// Fields against the plain equations, and against nodes that others computed.
#include <doctest/doctest.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "stemdb/nodes.h"
#include "stemdb/store.h"
#include "tests/fields/literal_art.h"
#include "tests/fields/random_world.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using doctest::Approx;

// A node's extent, as the weights of the literal transcription.
struct AsWeights {
  const Schema& schema;
  const std::string& channel;

  std::vector<double> operator()(const WeightedLabels& labels) const {
    std::vector<double> weights;
    for (const WeightedLabel& label : labels) {
      weights.resize(std::max<std::size_t>(weights.size(), std::stoul(label.label) + 1));
      weights[std::stoul(label.label)] = label.weight;
    }
    return weights;
  }
  std::vector<double> operator()(const Box& box) const {
    const std::vector<double>& scale = schema.channel(channel).scale;
    std::vector<double> weights(2 * box.size());
    for (std::size_t i = 0; i < box.size(); ++i) {
      const double unit = scale.empty() ? 1 : scale.at(i);
      weights[i] = box[i].low / unit;
      weights[box.size() + i] = 1 - box[i].high / unit;
    }
    return weights;
  }
  std::vector<double> operator()(const Interval& times) const {
    const std::chrono::duration<double> scale = schema.time_scale;
    return {(times.from - RandomWorld::epoch) / scale, 1 - (times.to - RandomWorld::epoch) / scale};
  }
  std::vector<double> operator()(const ClockTerm& arc) const {
    const std::chrono::duration<double> day = std::chrono::days{1};
    return {arc.from / day, (arc.to - arc.from) / day + (arc.to < arc.from ? 1 : 0)};
  }
};

void check_weights(const Store& store, const Field& field, const LiteralArt& model) {
  const Schema schema = store.schema();
  const auto nodes = Nodes(store, field.name).list();
  REQUIRE(nodes.size() == model.weights().size());
  for (const Node& node : nodes) {
    for (std::size_t k = 0; k < field.channels.size(); ++k) {
      const std::string& channel = field.channels[k];
      const auto& expected = model.weights()[node.id][k];
      REQUIRE(node.extents.contains(channel) == !expected.empty());
      if (expected.empty()) continue;
      auto weights = std::visit(AsWeights{schema, channel}, node.extents.at(channel));
      REQUIRE(weights.size() <= expected.size());
      weights.resize(expected.size());
      double difference = 0;
      for (std::size_t i = 0; i < weights.size(); ++i)
        difference += std::abs(weights[i] - expected[i]);
      REQUIRE_MESSAGE(difference < 1e-9, channel, " of node ", node.id);
    }
  }
}

}  // namespace

TEST_CASE("every row of two_channels.csv gets its expected node") {
  Schema schema;
  schema.add(Channel::vector("a", 2, {1})).add(Channel::vector("b", 3, {1}));
  schema.add(Field{.name = "art", .channels = {"a", "b"}, .vigilance = {0.7}, .weight = {0.5}});
  const Scratch scratch;
  Store store = Store::open(scratch / "art.stem", schema);
  Writer writer = store.write();
  std::ifstream file(STEMDB_FIELDS_TEST_DIR "/two_channels.csv");
  std::string line;
  std::getline(file, line);
  int rows = 0;
  for (NodeId nodes = 0; std::getline(file, line); ++rows) {
    std::istringstream cells(line.substr(line.find(',') + 1));
    Vector v;
    for (std::string cell; std::getline(cells, cell, ',');) v.push_back(std::stod(cell));
    const Event event = Event{Time{}}.set("a", {v[0], v[1]}).set("b", {v[2], v[3], v[4]});
    const Placement placement = writer.append(event).placements.at(0);
    REQUIRE(placement.node == v.at(5));
    CHECK(placement.novel == (placement.node == nodes));
    nodes += placement.novel ? 1 : 0;
  }
  CHECK(rows == 300);
}

TEST_CASE("every kernel learns the nodes and weights of the literal equations") {
  std::size_t most_nodes = 0;
  for (std::uint64_t seed = 0; seed < (long_tests() ? 1000 : 40); ++seed) {
    CAPTURE(seed);
    RandomWorld world(seed);
    const Schema& schema = world.schema();
    std::vector<Event> events = world.events(300);
    std::vector<LiteralArt> models;
    for (const Field& field : schema.fields) {
      LiteralArt& model = models.emplace_back(schema, field, RandomWorld::epoch);
      for (Event& event : events) {
        if (const auto node = model.learn(event)) event.nodes[field.name] = *node;
      }
      most_nodes = std::max(most_nodes, model.weights().size());
    }
    for (const std::string& kernel : supported_kernels()) {
      CAPTURE(kernel);
      const Scratch scratch;
      Store store = Store::open(scratch / "world.stem", schema, {.kernel = kernel});
      store.append(events);
      for (const Event& event : store.select()) {
        CAPTURE(event.id);
        REQUIRE(event.nodes == events[event.id - 1].nodes);
      }
      for (std::size_t f = 0; f < models.size(); ++f)
        check_weights(store, schema.fields[f], models[f]);
    }
  }
  CHECK(most_nodes > 200);
}

TEST_CASE("recall scores nodes by the literal choice function") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    RandomWorld world(seed);
    const Field& field = world.schema().fields[0];
    const std::vector<Event> events = world.events(100);
    LiteralArt model(world.schema(), field, RandomWorld::epoch);
    for (const Event& event : events) model.learn(event);
    const Scratch scratch;
    Store store = Store::open(scratch / "world.stem", world.schema());
    store.append(events);

    for (const Event& probe : world.events(10)) {
      const Cue like = Cue::like(probe, world.schema());
      const Duration clock = probe.time.time_since_epoch() % std::chrono::days{1};
      Cue cue;
      double total = 0;
      for (std::size_t k = 0; k < field.channels.size(); ++k) {
        const std::size_t before = cue.terms.size();
        if (field.channels[k] == "time_of_day") cue.time_of_day(clock, clock);
        for (const Term& term : like.terms) {
          if (term.channel == field.channels[k]) cue.add(term);
        }
        if (cue.terms.size() > before) total += field.weight[k];
      }
      if (cue.terms.empty()) continue;
      std::vector<double> expected = model.choices(probe);
      const auto hits = Nodes(store, field.name).recall(cue.top(5));
      for (const NodeHit& hit : hits) CHECK(hit.score * total == Approx(expected[hit.node.id]));
      std::erase(expected, 0.0);
      std::ranges::sort(expected, std::greater{});
      REQUIRE(hits.size() == std::min<std::size_t>(5, expected.size()));
      for (std::size_t i = 0; i < hits.size(); ++i)
        CHECK(hits[i].score * total == Approx(expected[i]));
    }
  }
}

}  // namespace stemdb::testing
