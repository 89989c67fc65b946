// The second pass over a store: counts of events by time, by value and by position.
#pragma once

#include <optional>

#include "tools/report/census.h"
#include "tools/report/time_bins.h"

namespace stemdb::tools {

using Counts = std::vector<std::uint64_t>;

struct Histogram {
  Axis axis;
  Counts events;
};

/// Over a channel's first two parts.
struct Density {
  Axis first;
  Axis second;
  Counts events;  ///< The first part's bin varies slowest.
};

struct ChannelTally {
  std::vector<Counts> over_time{};  ///< For a symbol: one for each of the census's frequent labels.
  std::vector<Histogram> histograms{};  ///< One for each of the census's spreads.
  std::optional<Density> density{};
};

struct Tallies {
  TimeBins bins;
  Counts over_time;                    ///< Events by their start.
  std::vector<ChannelTally> channels;  ///< As in the census.
};

/// The store must hold an event.
Tallies tally_events(const Snapshot& store, const std::vector<ChannelCensus>& census);

}  // namespace stemdb::tools
