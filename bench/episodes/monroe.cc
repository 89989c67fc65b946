// From s-expressions to trees to events, and back from steps to trees.
#include "bench/episodes/monroe.h"

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace stemdb::bench {
namespace {

using namespace std::chrono_literals;

// Reads (WORD...) or ((WORD...) CHILD...).
GoalTree read_tree(std::istream& in, std::size_t depth) {
  if ((in >> std::ws).get() != '(' || depth > limits::goal_levels + 1) {
    throw std::runtime_error("a plan is malformed or too deep");
  }
  GoalTree tree;
  if ((in >> std::ws).peek() != '(') {
    std::getline(in, tree.label, ')');
    return tree;
  }
  tree.label = read_tree(in, depth + 1).label;
  while ((in >> std::ws).peek() != ')') tree.children.push_back(read_tree(in, depth + 1));
  in.get();
  return tree;
}

std::string goal_channel(std::size_t level) { return "goal" + std::to_string(level + 1); }

struct Flattener {
  void add(const GoalTree& tree, Event event, std::size_t level) {
    if (tree.label.starts_with('!')) {
      event.time = clock;
      clock += 1min;
      events.push_back(event.set("action", tree.label));
      return;
    }
    levels = std::max(levels, level + 1);
    event.set(goal_channel(level), tree.label);
    for (const GoalTree& child : tree.children) add(child, event, level + 1);
  }

  std::vector<Event> events{};
  Time clock{};
  std::size_t levels = 0;
};

}  // namespace

std::vector<GoalTree> read_trees(const std::filesystem::path& file) {
  std::ifstream in(file);
  if (!in) throw std::runtime_error("cannot read " + file.string());
  std::vector<GoalTree> trees;
  while (!(in >> std::ws).eof()) trees.push_back(read_tree(in, 0));
  return trees;
}

std::vector<Event> events_of(const GoalTree& tree, Time start) {
  Flattener flat{.clock = start};
  flat.add(tree, Event{}, 0);
  return flat.events;
}

GoalTree without_arguments(GoalTree tree) {
  tree.label = tree.label.substr(0, tree.label.find(' '));
  for (GoalTree& child : tree.children) child = without_arguments(child);
  return tree;
}

Time tree_time(std::size_t index) { return Time{} + static_cast<int>(index) * 24h; }

Store store_trees(const std::vector<GoalTree>& trees, const std::filesystem::path& path) {
  Flattener flat;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    flat.clock = tree_time(i);
    flat.add(trees[i], Event{}.set("plan", std::to_string(i)), 0);
  }
  Schema schema{.channels = {Channel::symbol("plan"), Channel::symbol("action")}};
  for (std::size_t level = 0; level < flat.levels; ++level) {
    schema.add(Channel::symbol(goal_channel(level)));
  }
  Store store = Store::open(path, schema);
  store.append(flat.events);
  return store;
}

EpisodeLayout tree_layout(const Schema& schema) {
  EpisodeLayout layout{.observed = "action",
                       .bound = EpisodeLayout::Bound::channel,
                       .bound_channel = "plan",
                       .merge = false};
  while (schema.find_channel(goal_channel(layout.goals.size())) != nullptr) {
    layout.goals.push_back(goal_channel(layout.goals.size()));
  }
  return layout;
}

GoalTree tree_of(const Reconstruction& episode) {
  GoalTree forest;
  for (const RecalledStep& step : episode.steps) {
    GoalTree* parent = &forest;
    for (const Recalled& goal : step.goals) {
      if (!goal.label) break;
      auto& siblings = parent->children;
      if (siblings.empty() || siblings.back().label != *goal.label)
        siblings.push_back({*goal.label});
      parent = &siblings.back();
    }
    parent->children.push_back({step.symbol.label.value_or("")});
  }
  return forest.children.size() == 1 ? forest.children.front() : forest;
}

}  // namespace stemdb::bench
