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
  if (census.is_mapped) tally.ground.emplace();
  return tally;
}

void add_numbers(const Channel& channel, const Batch& batch, ChannelTally& tally) {
  for_each_point(batch, channel, [&](std::span<const double> point) {
    for (std::size_t part = 0; part < tally.histograms.size(); ++part) {
      Histogram& histogram = tally.histograms[part];
      ++histogram.events[histogram.axis.bin_of(point[part])];
    }
    if (tally.ground) tally.ground->add(point[0], point[1]);
  });
}

Interval span_of_starts(const Snapshot& store) {
  return {store.select().next().value().time, store.select({.reverse = true}).next().value().time};
}

/// A series for each of `labels` of the channel `by`, or else one of all that pass `where`.
std::vector<Counts> count_over_time(const Snapshot& store, const TimeBins& bins, const Cue& where,
                                    const std::vector<std::string>& by = {},
                                    const std::vector<LabelCount>& labels = {}) {
  Counting counting{.where = where, .by = by, .per = bins.per, .zone = shown_zone(store.schema())};
  // An event may last far beyond the chart.
  counting.where.during(earliest_time, bins.last);
  std::vector<Counts> series(by.empty() ? 1 : labels.size(), Counts(bins.starts.size()));
  for (const Group& group : store.count(counting)) {
    const auto rank =
        by.empty() ? 0
                   : std::ranges::find(labels, group.labels[0].value_or(""), &LabelCount::label) -
                         labels.begin();
    series[rank][std::ranges::upper_bound(bins.starts, group.first) - bins.starts.begin() - 1] +=
        group.events;
  }
  return series;
}

std::vector<Counts> labels_over_time(const Snapshot& store, const TimeBins& bins,
                                     const ChannelCensus& census) {
  const std::string& name = census.channel.name;
  if (census.channel.value_type() == ValueType::label) {
    Cue any;
    for (const LabelCount& each : census.labels) any.is(name, each.label);
    return count_over_time(store, bins, any, {name}, census.labels);
  }
  // A filter on several labels of a set would ask for all of them at once.
  std::vector<Counts> series;
  series.reserve(census.labels.size());
  for (const LabelCount& each : census.labels)
    series.push_back(count_over_time(store, bins, Cue{}.is(name, each.label))[0]);
  return series;
}

}  // namespace

Tallies tally_events(const Snapshot& store, const std::vector<ChannelCensus>& census) {
  Tallies tallies{TimeBins{span_of_starts(store), Zone{shown_zone(store.schema())}}, {}, {}};
  tallies.over_time = count_over_time(store, tallies.bins, {})[0];
  std::vector<std::string> charted;
  for (const ChannelCensus& each : census) {
    ChannelTally& tally = tallies.channels.emplace_back(empty_tally(each));
    if (!each.labels.empty()) tally.over_time = labels_over_time(store, tallies.bins, each);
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
