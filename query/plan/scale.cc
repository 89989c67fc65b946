#include "query/plan/scale.h"

#include <cmath>

#include "query/kinds/kind.h"
#include "query/source/membership.h"
#include "storage/derived/scale_sample.h"

namespace stemdb::query {

Scale scale_of(const Source& source, std::string_view name) {
  const Schema& schema = source.catalog.schema;
  if (name == "time") return {{std::chrono::duration<double>{schema.time_scale}.count()}};
  const Channel* channel = schema.find_channel(name);
  if (channel == nullptr || !channel->has_scale()) return {};
  if (!channel->has_auto_scale()) {
    return {channel->scale.empty() ? std::vector{rules_of(*channel).default_scale}
                                   : channel->scale};
  }
  if (source.member != nullptr) {
    const auto& agreed = source.member->agreed->scales;
    if (const auto scale = agreed.find(name); scale != agreed.end()) return {{scale->second}, true};
  }
  const storage::Shelf samples = source.shelf({storage::ShelfKind::scale_samples});
  return {{storage::sampled_scale(samples, source.catalog.column_of(*channel)).value_or(1)}, true};
}

void expect_scale(const Schema& schema, std::string_view channel, std::span<const double> scale) {
  std::size_t parts = 1;
  if (channel != "time") {
    const bool stored = !is_built_in(channel) && schema.find_field(channel) == nullptr;
    const Channel* known = stored ? &schema.channel(channel) : nullptr;
    if (known == nullptr || !known->has_scale()) refuse("'{}' has no scale", channel);
    parts = known->dimensions;
  }
  if (scale.size() != 1 && scale.size() != parts) {
    refuse("the scale of '{}' has {} values, but takes {}", channel, scale.size(),
           parts == 1 ? "1" : fmt::format("1 or {}", parts));
  }
  for (const double value : scale) {
    if (!(value > 0 && std::isfinite(value))) {
      refuse("the scale of '{}' must be a finite number above 0, not {}", channel, value);
    }
  }
}

}  // namespace stemdb::query
