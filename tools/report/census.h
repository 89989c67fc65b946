// The first pass over a store: which labels are frequent or rare, and where numbers lie.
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
  /// The most frequent first. Of many labels, some from each end; of very many, the most frequent
  /// alone; and none of too many to count.
  std::vector<LabelCount> labels{};
  std::size_t frequent = 0;  ///< How many of them come before any that are left out.
  bool is_mapped = false;
  std::vector<Spread> spreads{};  ///< For the first parts, up to 3, of a number, vector or place.
};

/// The channel whose map shows the field's nodes, or null.
const Channel* position_channel(const Field& field, const Schema& schema);

/// In the schema's order.
std::vector<ChannelCensus> take_census(const Snapshot& store);

}  // namespace stemdb::tools
