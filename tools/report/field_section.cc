#include "stemdb/nodes.h"
#include "tools/report/census.h"
#include "tools/report/sections.h"

namespace stemdb::tools {
namespace {

constexpr std::size_t shown_nodes = 200;

// The heaviest label of each of the field's label channels.
std::vector<std::string> labels_of(const Node& node, const Field& field, const Schema& schema) {
  std::vector<std::string> labels;
  for (const std::string& name : field.channels) {
    const auto extent = node.extents.find(name);
    if (extent == node.extents.end() || schema.find_channel(name) == nullptr) continue;
    const auto* weighted = std::get_if<WeightedLabels>(&extent->second);
    if (weighted && !weighted->empty()) labels.push_back(caption(weighted->front().label));
  }
  return labels;
}

}  // namespace

Json describe_fields(const Snapshot& store) {
  const Schema schema = store.schema();
  Json fields = Json::array();
  for (const Field& field : schema.fields) {
    const Channel* position = position_channel(field, schema);
    if (position == nullptr) continue;
    const Nodes nodes{store, field.name};
    Json places = Json::array();
    // Filters alone rank the nodes by their events.
    for (const NodeHit& hit :
         nodes.recall(Cue{}.where(Cue{}.has(position->name)).top(shown_nodes))) {
      const Box& box = std::get<Box>(hit.node.extents.at(position->name));

      places.push_back({{"id", hit.node.id},
                        {"events", hit.node.events},
                        {"box", {{box[0].low, box[0].high}, {box[1].low, box[1].high}}},
                        {"labels", labels_of(hit.node, field, schema)}});
    }
    fields.push_back({{"name", caption(field.name)},
                      {"channel", position - schema.channels.data()},
                      {"nodes", nodes.size()},
                      {"places", std::move(places)}});
  }
  return fields;
}

}  // namespace stemdb::tools
