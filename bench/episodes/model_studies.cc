// Deep hierarchies, the worth of hidden automata, and the cost of long episodes.
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "bench/episodes/monroe.h"
#include "bench/episodes/studies.h"
#include "bench/support/stopwatch.h"
#include "tools/demo/home.h"

namespace stemdb::bench {
namespace {

using namespace std::chrono_literals;
using tools::Home;

std::vector<Event> simulate(std::size_t events, Time start, std::uint64_t seed) {
  Home home(seed);
  std::vector<Event> all;
  for (Time midnight = start; all.size() < events; midnight += 24h) {
    for (Event& event : home.day(midnight)) all.push_back(std::move(event));
  }
  all.resize(events);
  return all;
}

}  // namespace

void study_hierarchies(const std::filesystem::path& corpus, const std::filesystem::path& folder) {
  const std::vector<GoalTree> trees = read_trees(corpus);
  const Store store = store_trees(trees, folder / "plans.stem");
  const EpisodeLayout layout = tree_layout(store.schema());
  Episodes episodes{store};
  fmt::print("{} plans of {} actions and up to {} goal levels, recalled exactly\n", trees.size(),
             store.size(), layout.goals.size());
  for (const std::size_t known : {trees.size(), trees.size() / 2}) {
    episodes.learn(layout, {.interval = {.to = tree_time(known) - 1us}});
    const auto result = episodes.consolidate({.recipe = Recipe{.exact = true}, .redo = true});
    std::size_t whole = 0;
    for (const EpisodeInfo& info : episodes.list()) {
      if (tree_of(episodes.reconstruct(info.id)) == trees.at(info.id - 1)) ++whole;
    }
    fmt::print("  learning from {}: {} whole trees, {} mems\n", known, whole, result.mems);
  }
  fmt::print("\n");
}

void study_automata(const std::filesystem::path& folder) {
  Store store = Store::open(folder / "automata.stem", Home::schema());
  Home home;
  for (int day = 0; day < 40; ++day) store.append(home.day(Time{} + day * 24h));
  Episodes episodes{store};
  const Interval tested{Time{} + 20 * 24h};
  fmt::print("A simulated routine of three levels: 20 days to learn from, and 20 to test on\n");
  fmt::print("hidden states  nats/step  next action right  mems for an exact day\n");
  for (const std::size_t states : {1, 8}) {
    episodes.learn(Home::layout(), {.interval = {.to = tested.from - 1us}, .max_states = states});
    const auto result = episodes.consolidate({0, tested, Recipe{.exact = true}, true});
    double surprise = 0;
    double right = 0;
    double steps = 0;
    Watcher watcher = episodes.watch();
    std::optional<std::string> predicted;
    for (const Event& event : store.select({tested})) {
      for (const Outlook& outlook : watcher.observe(event)) {
        ++steps;
        surprise += outlook.surprise;
        if (std::exchange(predicted, outlook.next.label) == outlook.symbol) ++right;
      }
    }
    fmt::print("{:13} {:10.2f} {:17.1f}% {:22.1f}\n", states, surprise / steps, 100 * right / steps,
               result.mems / 20.0);
  }
  fmt::print("\n");
}

void study_scaling(const std::filesystem::path& folder) {
  EpisodeLayout layout = Home::layout();
  layout.bound = EpisodeLayout::Bound::gap;
  layout.gap = 48h;
  const Time later = Time{} + 1000 * 24h;
  fmt::print("One simulated episode at a budget of 10 mems, best of 5\n");
  fmt::print(" steps  describe ms  us/step  surprise ms  us/step\n");
  for (const std::size_t steps : {1000, 2000, 5000, 10'000}) {
    Store store = Store::open(folder / fmt::format("scaling{}.stem", steps), Home::schema());
    store.append(simulate(1000, Time{}, 1));
    store.append(simulate(steps, later, 2));
    layout.merge = false;
    Episodes episodes{store};
    episodes.learn(layout, {.interval = {.to = later - 1us}});
    fmt::print("{:6}", steps);
    for (const auto rule : {Recipe::Rule::describe, Recipe::Rule::surprise}) {
      double best = std::numeric_limits<double>::infinity();
      for (int round = 0; round < 5; ++round) {
        best = std::min(best, microseconds_for([&] {
                          episodes.consolidate({0, {later}, Recipe{.rule = rule}, true});
                        }));
      }
      fmt::print(" {:12.1f} {:8.1f}", best / 1000, best / steps);
    }
    fmt::print("\n");
  }
  fmt::print("\n");
}

}  // namespace stemdb::bench
