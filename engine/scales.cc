#include "engine/scales.h"

#include <algorithm>
#include <limits>

namespace stemdb::engine {
namespace {

// A geo channel has a default instead.
bool is_open(const Channel& channel) {
  return channel.has_scale() && channel.kind != Kind::geo && channel.scale.empty();
}

}  // namespace

void ScaleFinder::observe(const storage::Catalog& catalog, const storage::Rows& rows) {
  for (std::size_t i = 0; i < catalog.schema.channels.size(); ++i) {
    const Channel& channel = catalog.schema.channels[i];
    if (!is_open(channel)) continue;
    const auto values = rows.columns[catalog.channel_columns[i]].values<double>(rows.all());
    for (std::size_t axis = 0; axis < channel.dimensions && !values.empty(); ++axis) {
      std::vector<Range>& ranges = seen_[i];
      if (ranges.size() == axis) ranges.push_back({values[axis], values[axis]});
      Range range = ranges[axis];
      for (std::size_t at = axis; at < values.size(); at += channel.dimensions) {
        range = {std::min(range.low, values[at]), std::max(range.high, values[at])};
      }
      ranges[axis] = range;
    }
  }
}

std::optional<storage::Catalog> ScaleFinder::fix(const storage::Catalog& catalog) const {
  std::optional<storage::Catalog> fixed;
  for (const auto& [channel, ranges] : seen_) {
    if (!is_open(catalog.schema.channels[channel])) continue;
    if (!fixed) fixed = catalog;
    for (const Range& range : ranges) {
      const double width = std::min(range.high - range.low, std::numeric_limits<double>::max());
      fixed->schema.channels[channel].scale.push_back(width > 0 ? width : 1);
    }
  }
  return fixed;
}

}  // namespace stemdb::engine
