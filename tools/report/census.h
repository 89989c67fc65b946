// The first pass over a store: which labels are frequent, and where numbers lie.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "stemdb/reader.h"
#include "tools/report/axis.h"

namespace stemdb::tools {

struct LabelCount {
  std::string label;
  std::uint64_t events = 0;
};

struct ChannelCensus {
  Channel channel;
  ChannelInfo info;
  /// Up to 12 labels, the most frequent first. None if there are too many labels to count.
  std::vector<LabelCount> frequent{};
  std::vector<Spread> spreads{};  ///< For the first parts, up to 3, of a number, vector or place.
};

/// In the schema's order.
std::vector<ChannelCensus> take_census(const Snapshot& store);

}  // namespace stemdb::tools
