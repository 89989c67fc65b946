// Hierarchical plans in the format of the Monroe corpus (Blaylock and Allen 2005): a list is a goal
// followed by its children, and ! marks an action.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "stemdb/episodes.h"

namespace stemdb::bench {

struct GoalTree {
  std::string label{};  ///< With its arguments, such as "GET-TO HT1 STRONG".
  std::vector<GoalTree> children{};

  bool operator==(const GoalTree&) const = default;
};

std::vector<GoalTree> read_trees(const std::filesystem::path& file);

/// One for each action, with its goals, a minute apart.
std::vector<Event> events_of(const GoalTree& tree, Time start);
/// With only the first word of each label, so that plans of one kind look alike.
GoalTree without_arguments(GoalTree tree);

/// A new store with one event for each action and a minute between them. Tree i, from 0, starts at
/// tree_time(i).
Store store_trees(const std::vector<GoalTree>& trees, const std::filesystem::path& path);
Time tree_time(std::size_t index);
/// For a store that store_trees() made.
EpisodeLayout tree_layout(const Schema& schema);

/// The tree that the steps describe.
GoalTree tree_of(const Reconstruction& episode);

}  // namespace stemdb::bench
