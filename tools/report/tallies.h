// The second pass over a store: counts of events by time, by value and by position.
#pragma once

#include <optional>

#include "tools/report/census.h"
#include "tools/report/ground.h"
#include "tools/report/time_bins.h"

namespace stemdb::tools {

using Counts = std::vector<std::uint64_t>;

struct Histogram {
  Axis axis;
  Counts events;
};

struct ChannelTally {
  std::vector<Counts> over_time{};      ///< One for each of the census's labels.
  std::vector<Histogram> histograms{};  ///< One for each of the census's spreads.
  std::optional<Ground> ground{};       ///< Over the first two parts.
};

struct Tallies {
  TimeBins bins;
  Counts over_time;                    ///< Events by their start.
  std::vector<ChannelTally> channels;  ///< As in the census.
};

/// The store must hold an event.
Tallies tally_events(const Snapshot& store, const std::vector<ChannelCensus>& census);

}  // namespace stemdb::tools
