#include "tools/report/tallies.h"

#include "tools/report/scan.h"

namespace stemdb::tools {
namespace {

ChannelTally empty_tally(const ChannelCensus& census, std::size_t periods) {
  ChannelTally tally;
  if (census.channel.value_type() == ValueType::label) {
    tally.over_time.assign(census.frequent.size(), Counts(periods));
  }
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

void add_labels(const ChannelCensus& census, const BatchColumn& column,
                const std::vector<std::size_t>& periods, ChannelTally& tally) {
  std::vector<Counts*> series(column.labels.size());
  for (std::size_t code = 0; code < series.size(); ++code) {
    for (std::size_t rank = 0; rank < census.frequent.size(); ++rank) {
      if (census.frequent[rank].label == column.labels[code]) series[code] = &tally.over_time[rank];
    }
  }
  for_each_label(column, [&](std::size_t row, std::uint32_t code) {
    if (series[code] != nullptr) ++(*series[code])[periods[row]];
  });
}

void add_numbers(const Channel& channel, const BatchColumn& column, ChannelTally& tally) {
  for_each_point(column, channel.numbers_per_value(), [&](std::span<const double> point) {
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

}  // namespace

Tallies tally_events(const Snapshot& store, const std::vector<ChannelCensus>& census) {
  Tallies tallies{TimeBins{span_of_starts(store), Zone{shown_zone(store.schema())}}, {}, {}};
  const std::vector<Time>& starts = tallies.bins.starts;
  tallies.over_time.resize(starts.size());
  for (const ChannelCensus& each : census) {
    tallies.channels.push_back(empty_tally(each, starts.size()));
  }

  std::size_t period = 0;
  std::vector<std::size_t> periods;
  scan_batches(store, "charting", [&](const Batch& batch) {
    periods.clear();
    for (const Time time : batch.times) {
      while (period + 1 < starts.size() && starts[period + 1] <= time) ++period;
      periods.push_back(period);
      ++tallies.over_time[period];
    }
    for (std::size_t i = 0; i < census.size(); ++i) {
      const BatchColumn& column = column_of(batch, census[i].channel.name);
      ChannelTally& tally = tallies.channels[i];
      if (!tally.over_time.empty()) add_labels(census[i], column, periods, tally);
      if (!tally.histograms.empty()) add_numbers(census[i].channel, column, tally);
    }
  });
  return tallies;
}

}  // namespace stemdb::tools
