// Real days of ARAS, made odd in ways that a carer would want to hear of.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "bench/episodes/timeline.h"

namespace stemdb::bench {

struct Oddity {
  std::string_view name;
  /// From a whole day of activities. Empty if the day gives no occasion for it.
  std::function<std::optional<Timeline>(const Timeline&)> plant;
};

const std::vector<Oddity>& oddities();

}  // namespace stemdb::bench
