// Where a script cuts a stream of bare symbols, beside where its top goals really end.
#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>

#include "bench/episodes/monroe.h"
#include "bench/episodes/studies.h"
#include "tools/demo/home.h"

namespace stemdb::bench {
namespace {

using namespace std::chrono_literals;
using Plans = std::vector<std::vector<Event>>;  // The events of each top goal, in time order.

struct Matches {
  void add(const std::set<Time>& truth, const std::set<Time>& cuts) {
    real += truth.size();
    found += cuts.size();
    right += std::ranges::count_if(cuts, [&](Time time) { return truth.contains(time); });
  }

  double real = 0;
  double found = 0;
  double right = 0;
};

struct Boundaries {
  // The tested plans come later, and lose all but their actions.
  void add(EpisodeLayout layout, const Plans& learned, const Plans& tested) {
    layout.bound = EpisodeLayout::Bound::goal;
    layout.bound_channel = "plan";
    Schema schema{.channels = {Channel::symbol("plan"), Channel::symbol("action")}};
    for (const std::string& goal : layout.goals) schema.add(Channel::symbol(goal));
    std::vector<Event> events;
    for (std::size_t i = 0; i < learned.size(); ++i) {
      for (Event event : learned[i]) events.push_back(event.set("plan", std::to_string(i)));
    }
    std::set<Time> truth;
    for (const auto& plan : tested) {
      truth.insert(plan.front().time);
      for (const Event& event : plan)
        events.push_back(Event{event.time}.set("action", event.label("action")));
    }
    const Time start = truth.extract(truth.begin()).value();
    Store store = Store::in_memory(schema);
    store.append(events);
    Episodes episodes{store};
    episodes.learn(layout, {.interval = {.to = start - 1us}});

    std::set<Time> cuts;
    episodes.consolidate({.interval = {start + 1us}, .recipe = Recipe{.budget = 0}});
    for (const EpisodeInfo& info : episodes.list()) cuts.insert(info.span.from);
    afterwards.add(truth, cuts);

    cuts.clear();
    Watcher watcher = episodes.watch();
    for (const Event& event : store.select({{start}})) {
      for (const Outlook& outlook : watcher.observe(event)) {
        if (outlook.new_episode && outlook.time > start) cuts.insert(outlook.time);
      }
    }
    live.add(truth, cuts);
  }

  void print(std::string_view name) const {
    fmt::print("{:42} {:5}", name, afterwards.real);
    for (const Matches& each : {afterwards, live}) {
      fmt::print(" {:10.1f}% {:5.1f}%", 100 * each.right / each.real,
                 100 * each.right / each.found);
    }
    fmt::print("\n");
  }

  Matches afterwards{};
  Matches live{};
};

// Each run of one value of the top goal is a plan.
Plans simulated_plans(tools::Home& home, const std::string& top, int first_day, int days) {
  Plans plans;
  for (int day = first_day; day < first_day + days; ++day) {
    for (Event event : home.day(Time{} + day * 24h)) {
      if (plans.empty() || plans.back().back().label(top) != event.label(top)) plans.emplace_back();
      if (top != "part") event.values.erase("part");
      plans.back().push_back(event);
    }
  }
  return plans;
}

Plans end_to_end(const std::vector<GoalTree>& trees, Time start) {
  Plans plans;
  for (const GoalTree& tree : trees) {
    plans.push_back(events_of(tree, start));
    start = plans.back().back().time + 1min;
  }
  return plans;
}

// Twenty shuffles of the plans, each split into those to learn from and those to join.
Boundaries monroe_boundaries(std::vector<GoalTree> trees, bool holds_out) {
  EpisodeLayout layout{.observed = "action", .merge = false};
  for (const char* goal : {"goal1", "goal2", "goal3", "goal4", "goal5", "goal6"})
    layout.goals.emplace_back(goal);
  std::mt19937_64 random(1);
  const auto shuffle = [&] {
    for (std::size_t i = trees.size(); i > 1; --i) std::swap(trees[i - 1], trees[random() % i]);
  };
  Boundaries boundaries;
  for (int round = 0; round < 20; ++round) {
    shuffle();
    const auto split = trees.begin() + (holds_out ? 7 : trees.size());
    const Plans learned = end_to_end({trees.begin(), split}, Time{});
    if (!holds_out) shuffle();
    boundaries.add(layout, learned,
                   end_to_end({holds_out ? split : trees.begin(), trees.end()}, Time{} + 24h));
  }
  return boundaries;
}

}  // namespace

void study_boundaries(const std::filesystem::path& corpus) {
  fmt::print("Ends of top goals that are found at the very step, and cuts that are right\n");
  fmt::print("{:42} {:>5} {:>11} {:>6} {:>11} {:>6}\n", "stream", "ends", "found later", "right",
             "found live", "right");
  for (const std::vector<std::string>& goals :
       {std::vector<std::string>{"part", "activity", "task"}, {"activity", "task"}}) {
    tools::Home home;
    const Plans learned = simulated_plans(home, goals.front(), 0, 20);
    Boundaries boundaries;
    boundaries.add({.observed = "action", .goals = goals}, learned,
                   simulated_plans(home, goals.front(), 20, 20));
    boundaries.print("simulated, by " + goals.front());
  }
  if (!corpus.empty()) {
    std::vector<GoalTree> trees = read_trees(corpus);
    monroe_boundaries(trees, false).print("Monroe, all ten in another order");
    monroe_boundaries(trees, true).print("Monroe, three unseen");
    for (GoalTree& tree : trees) tree = without_arguments(tree);
    monroe_boundaries(trees, false).print("without arguments, all ten");
    monroe_boundaries(trees, true).print("without arguments, three unseen");
  }
  fmt::print("\n");
}

}  // namespace stemdb::bench
