#include "stemdb/nodes.h"
#include "tools/report/sections.h"

namespace stemdb::tools {
namespace {

constexpr std::size_t shown_nodes = 200;

const Channel* position_channel(const Field& field, const Schema& schema) {
  for (const std::string& name : field.channels) {
    const Channel* channel = schema.find_channel(name);
    if (channel && channel->has_scale() && channel->numbers_per_value() >= 2) {
      return channel;
    }
  }
  return nullptr;
}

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
      const std::size_t across = position->value_type() == ValueType::place ? 1 : 0;
      places.push_back({{"id", hit.node.id},
                        {"events", hit.node.events},
                        {"x", {box[across].low, box[across].high}},
                        {"y", {box[1 - across].low, box[1 - across].high}},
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
