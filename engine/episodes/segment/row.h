// The part of an event that a layout names.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "engine/episodes/segment/trace.h"

namespace stemdb::engine::episodes {

/// Logs often end one event a second before they start the next.
inline constexpr Duration max_ignored_gap = std::chrono::seconds{1};

struct Row {
  storage::EventPosition position{};
  std::optional<Time> end{};
  LabelCode actor = no_label;
  LabelCode instance = no_label;
  LabelCode bound = no_label;
  std::vector<LabelCode> codes{};  ///< The goals, then the symbol.

  /// The first variable that it has.
  [[nodiscard]] std::size_t coarsest() const {
    return std::ranges::find_if(codes, [](LabelCode code) { return code != no_label; }) -
           codes.begin();
  }
  [[nodiscard]] bool has_goals() const { return coarsest() + 1 < codes.size(); }
  [[nodiscard]] bool has_symbol() const { return codes.back() != no_label; }
  [[nodiscard]] bool lasts_beyond(Time time) const { return end && *end - time > max_ignored_gap; }
};

}  // namespace stemdb::engine::episodes
