// Exact top-k over the stores of a fleet.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "query/plan/plan.h"

namespace stemdb::query {

struct FleetFound {
  std::size_t source = 0;
  Found found{};

  /// A later store's rows count as having higher ids.
  [[nodiscard]] bool beats(const FleetFound& other) const;
};

struct FleetAnswer {
  std::vector<FleetFound> hits{};  ///< Best first, with those that the cue's offset skips.
  std::vector<std::optional<Plan>> plans{};  ///< By source. Each that has a hit has one.
};

/// There is a source at least, and all have the same schema.
FleetAnswer search_fleet(std::span<const Source> sources, const Cue& cue, unsigned threads);

}  // namespace stemdb::query
