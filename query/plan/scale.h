// The scale in force for a channel.
#pragma once

#include <string_view>
#include <vector>

#include "query/source/source.h"

namespace stemdb::query {

struct Scale {
  std::vector<double> parts{};  ///< One value, or one per part. Empty for a kind without a scale.
  bool automatic = false;
};

/// Where a cue states none. Seconds for `time`.
Scale scale_of(const Source& source, std::string_view name);

/// Throws invalid_argument unless `scale` suits the channel, which may be `time`.
void expect_scale(const Schema& schema, std::string_view channel, std::span<const double> scale);

}  // namespace stemdb::query
