#include "tools/report/sections.h"
#include "tools/report/tallies.h"

namespace stemdb::tools {
namespace {

std::vector<double> edges_of(const Axis& axis) {
  std::vector<double> edges(axis.size() + 1);
  for (std::size_t bin = 0; bin < edges.size(); ++bin) edges[bin] = axis.edge(bin);
  return edges;
}

std::string part_name(const Channel& channel, std::size_t part) {
  if (channel.value_type() == ValueType::place) return part == 0 ? "latitude" : "longitude";
  if (channel.value_type() == ValueType::number) return caption(channel.name);
  if (channel.columns.size() == channel.dimensions) return caption(channel.columns[part]);
  return caption(channel.name) + '[' + std::to_string(part) + ']';
}

Json describe(const ChannelCensus& census, const ChannelTally& tally) {
  const Channel& channel = census.channel;
  Json out{{"name", caption(channel.name)},    {"kind", name_of(channel.kind)},
           {"dimensions", channel.dimensions}, {"events", census.info.events},
           {"bytes", census.info.bytes},       {"labels", census.info.labels},
           {"frequent", Json::array()},        {"parts", Json::array()}};
  for (std::size_t rank = 0; rank < census.frequent.size(); ++rank) {
    const LabelCount& count = census.frequent[rank];
    Json label{{"label", caption(count.label)}, {"events", count.events}};
    if (!tally.over_time.empty()) label["overTime"] = tally.over_time[rank];
    out["frequent"].push_back(std::move(label));
  }
  for (std::size_t part = 0; part < tally.histograms.size(); ++part) {
    out["parts"].push_back({{"name", part_name(channel, part)},
                            {"low", census.spreads[part].low},
                            {"high", census.spreads[part].high},
                            {"edges", edges_of(tally.histograms[part].axis)},
                            {"events", tally.histograms[part].events}});
  }
  if (const auto& grid = tally.density) {
    out["density"] = {{"edges", {edges_of(grid->first), edges_of(grid->second)}},
                      {"events", grid->events}};
  }
  return out;
}

}  // namespace

void add_event_sections(Json& data, const Snapshot& store) {
  const std::vector<ChannelCensus> census = take_census(store);
  std::vector<ChannelTally> channels(census.size());
  if (store.size() > 0) {
    Tallies tallies = tally_events(store, census);
    data["activity"] = {{"period", tallies.bins.period},
                        {"starts", tallies.bins.labels},
                        {"events", tallies.over_time}};
    channels = std::move(tallies.channels);
  }
  data["channels"] = Json::array();
  for (std::size_t i = 0; i < census.size(); ++i) {
    data["channels"].push_back(describe(census[i], channels[i]));
  }
}

}  // namespace stemdb::tools
