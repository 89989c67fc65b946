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
  if (channel.value_type() == ValueType::number) return caption(channel.name);
  if (channel.columns.size() == channel.numbers_per_value()) return caption(channel.columns[part]);
  if (channel.value_type() == ValueType::place) return part == 0 ? "latitude" : "longitude";
  if (channel.dimensions <= 3) return caption(channel.name) + ' ' + "xyz"[part];
  return caption(channel.name) + '[' + std::to_string(part) + ']';
}

Json describe(const Ground& ground) {
  Json cells = Json::array();
  for (const auto& [corner, events] : ground.cells())
    cells.push_back({corner[0], corner[1], events});
  return {{"side", ground.side()}, {"cells", std::move(cells)}};
}

Json describe(const TimeBins& bins, const Counts& events, const Zone& zone) {
  Json starts = Json::array();
  for (const Time start : bins.starts) starts.push_back(zone.format(start));
  return {{"period", bins.period},
          {"seconds", std::chrono::duration<double>{bins.per.length}.count()},
          {"months", bins.per.months},
          {"starts", std::move(starts)},
          {"events", events}};
}

Json describe(const ChannelCensus& census, const ChannelTally& tally) {
  const Channel& channel = census.channel;
  Json out{{"name", caption(channel.name)},    {"kind", name_of(channel.kind)},
           {"dimensions", channel.dimensions}, {"events", census.info.events},
           {"allLabels", census.info.labels},  {"frequent", census.frequent},
           {"labels", Json::array()},          {"parts", Json::array()}};
  for (std::size_t rank = 0; rank < census.labels.size(); ++rank) {
    out["labels"].push_back({{"label", caption(census.labels[rank].label)},
                             {"events", census.labels[rank].events},
                             {"overTime", tally.over_time[rank]}});
  }
  for (std::size_t part = 0; part < tally.histograms.size(); ++part) {
    out["parts"].push_back({{"name", part_name(channel, part)},
                            {"low", census.spreads[part].low},
                            {"high", census.spreads[part].high},
                            {"edges", edges_of(tally.histograms[part].axis)},
                            {"events", tally.histograms[part].events}});
  }
  if (tally.ground) out["ground"] = describe(*tally.ground);
  return out;
}

}  // namespace

void add_event_sections(Json& data, const Snapshot& store) {
  const std::vector<ChannelCensus> census = take_census(store);
  std::vector<ChannelTally> channels(census.size());
  if (store.size() > 0) {
    Tallies tallies = tally_events(store, census);
    data["activity"] = describe(tallies.bins, tallies.over_time, Zone{store.schema()});
    channels = std::move(tallies.channels);
  }
  data["channels"] = Json::array();
  for (std::size_t i = 0; i < census.size(); ++i) {
    data["channels"].push_back(describe(census[i], channels[i]));
  }
}

}  // namespace stemdb::tools
