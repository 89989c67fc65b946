#include "tools/report/census.h"

#include <algorithm>

#include "stemdb/limits.h"
#include "tools/report/scan.h"

namespace stemdb::tools {
namespace {

constexpr std::size_t shown_labels = 60;
constexpr std::size_t shown_parts = 3;

void count_labels(const Snapshot& store, ChannelCensus& census) {
  constexpr std::size_t each_end = shown_labels / 2;
  // More are identifiers, whose rarest say nothing.
  constexpr std::size_t most_with_rare = 10'000;
  const std::string& name = census.channel.name;
  const bool has_rare = census.info.labels <= most_with_rare;
  std::vector<LabelCount>& labels = census.labels;
  // One group may be of the events without a label.
  for (const Group& group :
       store.count({.by = {name}, .k = has_rare ? most_with_rare + 1 : each_end})) {
    if (group.labels[0]) labels.push_back({*group.labels[0], group.events});
  }
  census.frequent = labels.size() > shown_labels ? each_end : labels.size();
  if (labels.size() > shown_labels)
    labels.erase(labels.begin() + each_end, labels.end() - each_end);
}

bool is_mapped(const Channel& channel, const Schema& schema) {
  const std::size_t parts = channel.numbers_per_value();
  return parts == 2 || parts == 3 || std::ranges::any_of(schema.fields, [&](const Field& field) {
           return position_channel(field, schema) == &channel;
         });
}

}  // namespace

const Channel* position_channel(const Field& field, const Schema& schema) {
  for (const std::string& name : field.channels) {
    const Channel* channel = schema.find_channel(name);
    if (channel && channel->has_scale() && channel->numbers_per_value() >= 2) return channel;
  }
  return nullptr;
}

std::vector<ChannelCensus> take_census(const Snapshot& store) {
  const Schema schema = store.schema();
  std::vector<ChannelCensus> all;
  std::vector<std::string> measured;
  for (const ChannelInfo& info : store.info().channels) {
    const Channel* channel = schema.find_channel(info.name);
    if (channel == nullptr) continue;
    all.push_back({*channel, info});
    if (channel->has_scale() && info.events > 0) {
      all.back().spreads.resize(std::min(channel->numbers_per_value(), shown_parts));
      all.back().is_mapped = is_mapped(*channel, schema);
      measured.push_back(info.name);
    }
    if (channel->has_labels() && info.labels < limits::groups) count_labels(store, all.back());
  }

  if (measured.empty()) return all;
  scan_batches(store, measured, "measuring", [&](const Batch& batch) {
    for (ChannelCensus& census : all) {
      std::vector<Spread>& spreads = census.spreads;
      if (spreads.empty()) continue;
      for_each_point(batch, census.channel, [&](std::span<const double> point) {
        for (std::size_t part = 0; part < spreads.size(); ++part)
          spreads[part].include(point[part]);
      });
    }
  });
  return all;
}

}  // namespace stemdb::tools
