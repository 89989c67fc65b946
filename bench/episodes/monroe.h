// Hierarchical plans in the format of the Monroe corpus (Blaylock and Allen 2005): a list is a goal
// followed by its children, and ! marks an action.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "stemdb/episodes.h"

namespace stemdb::bench {

struct Plan {
  std::string label{};  ///< With its arguments, such as "GET-TO HT1 STRONG".
  std::vector<Plan> children{};

  bool operator==(const Plan&) const = default;
};

std::vector<Plan> read_plans(const std::filesystem::path& file);

/// A new store with one event for each action and a minute between them. Plan i, from 0, starts at
/// plan_time(i).
Store store_plans(const std::vector<Plan>& plans, const std::filesystem::path& path);
Time plan_time(std::size_t index);
/// For a store that store_plans() made.
EpisodeLayout plan_layout(const Schema& schema);

/// The tree that the steps describe.
Plan plan_of(const Reconstruction& episode);

}  // namespace stemdb::bench
