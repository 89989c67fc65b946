// From s-expressions to trees to events, and back from steps to trees.
#include "bench/episodes/monroe.h"

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace stemdb::bench {
namespace {

using namespace std::chrono_literals;

// Reads (WORD...) or ((WORD...) CHILD...).
Plan read_plan(std::istream& in, std::size_t depth) {
  if ((in >> std::ws).get() != '(' || depth > limits::goal_levels + 1) {
    throw std::runtime_error("a plan is malformed or too deep");
  }
  Plan plan;
  if ((in >> std::ws).peek() != '(') {
    std::getline(in, plan.label, ')');
    return plan;
  }
  plan.label = read_plan(in, depth + 1).label;
  while ((in >> std::ws).peek() != ')') plan.children.push_back(read_plan(in, depth + 1));
  in.get();
  return plan;
}

std::string goal_channel(std::size_t level) { return "goal" + std::to_string(level + 1); }

struct Flattener {
  void add(const Plan& plan, Event event, std::size_t level) {
    if (plan.label.starts_with('!')) {
      event.time = clock;
      clock += 1min;
      events.push_back(event.set("action", plan.label));
      return;
    }
    levels = std::max(levels, level + 1);
    event.set(goal_channel(level), plan.label);
    for (const Plan& child : plan.children) add(child, event, level + 1);
  }

  std::vector<Event> events;
  Time clock{};
  std::size_t levels = 0;
};

}  // namespace

std::vector<Plan> read_plans(const std::filesystem::path& file) {
  std::ifstream in(file);
  if (!in) throw std::runtime_error("cannot read " + file.string());
  std::vector<Plan> plans;
  while (!(in >> std::ws).eof()) plans.push_back(read_plan(in, 0));
  return plans;
}

Time plan_time(std::size_t index) { return Time{} + static_cast<int>(index) * 24h; }

Store store_plans(const std::vector<Plan>& plans, const std::filesystem::path& path) {
  Flattener flat;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    flat.clock = plan_time(i);
    flat.add(plans[i], Event{}.set("plan", std::to_string(i)), 0);
  }
  Schema schema{.channels = {Channel::symbol("plan"), Channel::symbol("action")}};
  for (std::size_t level = 0; level < flat.levels; ++level) {
    schema.add(Channel::symbol(goal_channel(level)));
  }
  Store store = Store::open(path, schema);
  store.append(flat.events);
  return store;
}

EpisodeLayout plan_layout(const Schema& schema) {
  EpisodeLayout layout{.observed = "action",
                       .bound = EpisodeLayout::Bound::channel,
                       .bound_channel = "plan",
                       .merge = false};
  while (schema.find_channel(goal_channel(layout.goals.size())) != nullptr) {
    layout.goals.push_back(goal_channel(layout.goals.size()));
  }
  return layout;
}

Plan plan_of(const Reconstruction& episode) {
  Plan forest;
  for (const RecalledStep& step : episode.steps) {
    Plan* parent = &forest;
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
