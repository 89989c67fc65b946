#include "tools/report/census.h"

#include <algorithm>

#include "stemdb/limits.h"
#include "tools/report/scan.h"

namespace stemdb::tools {
namespace {

constexpr std::size_t shown_labels = 12;
constexpr std::size_t shown_parts = 3;

std::vector<LabelCount> most_frequent(const Snapshot& store, const std::string& channel) {
  std::vector<LabelCount> frequent;
  // One group may be of the events without a label.
  for (const Group& group : store.count({.by = {channel}, .k = shown_labels + 1})) {
    const auto& label = group.labels[0];
    if (label && frequent.size() < shown_labels) frequent.push_back({*label, group.events});
  }
  return frequent;
}

}  // namespace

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
      measured.push_back(info.name);
    }
    if (channel->has_labels() && info.labels < limits::groups)
      all.back().frequent = most_frequent(store, info.name);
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
