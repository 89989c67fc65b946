#include "tools/report/tallies.h"

#include "tools/report/scan.h"

namespace stemdb::tools {
namespace {

ChannelTally empty_tally(const ChannelCensus& census) {
  ChannelTally tally;
  for (const Spread& spread : census.spreads) {
    const Axis axis{spread, 50};
    tally.histograms.push_back({axis, Counts(axis.size())});
  }
  if (census.spreads.size() >= 2) {
    const Axis first{census.spreads[0], 100};
    const Axis second{census.spreads[1], 100};
    tally.density = Density{first, second, Counts(first.size() * second.size())};
  }
  return tally;
}

void add_numbers(const Channel& channel, const Batch& batch, ChannelTally& tally) {
  for_each_point(batch, channel, [&](std::span<const double> point) {
    for (std::size_t part = 0; part < tally.histograms.size(); ++part) {
      Histogram& histogram = tally.histograms[part];
      ++histogram.events[histogram.axis.bin_of(point[part])];
    }
    if (auto& grid = tally.density) {
      ++grid->events[grid->first.bin_of(point[0]) * grid->second.size() +
                     grid->second.bin_of(point[1])];
    }
  });
}

Interval span_of_starts(const Snapshot& store) {
  return {store.select().next().value().time, store.select({.reverse = true}).next().value().time};
}

/// Of each frequent label of a symbol, or else of all events.
std::vector<Counts> count_over_time(const Snapshot& store, const TimeBins& bins,
                                    const ChannelCensus* symbol) {
  Counting counting{.per = bins.per, .zone = shown_zone(store.schema())};
  // An event may last far beyond the chart.
  counting.where.during(earliest_time, bins.last);
  std::vector<Counts> series(symbol == nullptr ? 1 : symbol->frequent.size(),
                             Counts(bins.starts.size()));
  if (symbol != nullptr) {
    counting.by = {symbol->channel.name};
    for (const LabelCount& each : symbol->frequent)
      counting.where.is(symbol->channel.name, each.label);
  }
  for (const Group& group : store.count(counting)) {
    const auto rank = symbol == nullptr
                          ? 0
                          : std::ranges::find(symbol->frequent, group.labels[0].value_or(""),
                                              &LabelCount::label) -
                                symbol->frequent.begin();
    series[rank][std::ranges::upper_bound(bins.starts, group.first) - bins.starts.begin() - 1] +=
        group.events;
  }
  return series;
}

}  // namespace

Tallies tally_events(const Snapshot& store, const std::vector<ChannelCensus>& census) {
  Tallies tallies{TimeBins{span_of_starts(store), Zone{shown_zone(store.schema())}}, {}, {}};
  tallies.over_time = count_over_time(store, tallies.bins, nullptr)[0];
  std::vector<std::string> charted;
  for (const ChannelCensus& each : census) {
    ChannelTally& tally = tallies.channels.emplace_back(empty_tally(each));
    if (each.channel.value_type() == ValueType::label && !each.frequent.empty())
      tally.over_time = count_over_time(store, tallies.bins, &each);
    if (!tally.histograms.empty()) charted.push_back(each.channel.name);
  }
  if (charted.empty()) return tallies;
  scan_batches(store, charted, "charting", [&](const Batch& batch) {
    for (std::size_t i = 0; i < census.size(); ++i) {
      if (!tallies.channels[i].histograms.empty())
        add_numbers(census[i].channel, batch, tallies.channels[i]);
    }
  });
  return tallies;
}

}  // namespace stemdb::tools
