// stemdb episodes learn and scripts: fits a script, and lists those that a store has.
#include <fmt/format.h>

#include "io/text/text.h"
#include "tools/commands/episodes/subcommands.h"
#include "tools/output/cells.h"
#include "tools/output/console.h"

namespace stemdb::tools::episodes {
namespace {

using Bound = EpisodeLayout::Bound;

EpisodeLayout layout_from(const Arguments& arguments) {
  EpisodeLayout layout{.observed = arguments.text("--observe"),
                       .goals = arguments.list("--goals"),
                       .actor = arguments.text("--actor"),
                       .instance = arguments.text("--instance"),
                       .bound_channel = arguments.text("--per"),
                       .merge = !arguments.has("--no-merge")};
  for (const char* other : {"--per", "--per-goal"}) {
    if (arguments.has("--gap") && arguments.has(other)) {
      throw UsageError(fmt::format("give either --gap or {}", other));
    }
  }
  if (arguments.has("--per")) layout.bound = Bound::channel;
  if (arguments.has("--per-goal")) layout.bound = Bound::goal;
  if (const auto gap = arguments.duration("--gap")) {
    layout.bound = Bound::gap;
    layout.gap = *gap;
  }
  return layout;
}

void learn(const Arguments& arguments) {
  const EpisodeLayout layout = layout_from(arguments);
  const Store store = open_store(arguments);
  LearnOptions options{.interval = period_from(arguments, "--time", Zone{store.schema()}),
                       .clock = !arguments.has("--no-clock")};
  options.max_states = arguments.count("--states", options.max_states);
  options.seed = arguments.count("--seed", options.seed);
  const ScriptInfo script =
      as_usage("learn", [&] { return Episodes{store}.learn(layout, options); });
  print(fmt::format("Learned script {} from {} of {}: {}, {}, {}.\n", script.version,
                    io::counted(script.episodes, "episode"), io::counted(script.steps, "step"),
                    io::counted(script.symbols, "symbol"),
                    io::counted(script.goal_paths, "goal path"),
                    io::counted(script.states, "state")));
}

std::string bound_of(const EpisodeLayout& layout) {
  if (layout.bound == Bound::day) return "day";
  if (layout.bound == Bound::goal) return "goal";
  return layout.bound == Bound::gap ? "gap " + format_duration(layout.gap)
                                    : "per " + layout.bound_channel;
}

void list_scripts(const Arguments& arguments) {
  const Format format = format_from(arguments);
  const Store store = open_to_read(arguments);
  const Zone zone{store.schema()};
  Printer printer{format,
                  {"script", "observed", "goals", "actor", "bound", "from", "to", "episodes",
                   "states", "clock", "bytes"}};
  for (const ScriptInfo& script : Episodes{store}.scripts()) {
    const EpisodeLayout& layout = script.layout;
    printer.add({std::uint64_t{script.version}, layout.observed,
                 fmt::format("{}", fmt::join(layout.goals, ",")), layout.actor, bound_of(layout),
                 time_cell(script.span.from, zone, format), time_cell(script.span.to, zone, format),
                 script.episodes, script.states, script.clock, script.bytes});
  }
  printer.finish();
}

}  // namespace

Command learn_command() {
  return {.name = "learn",
          .summary = "Fit a new script to the episodes of a time range",
          .parameters = {store_parameter(),
                         {"--observe", "CH", "The symbol channel or field that is observed",
                          Parameter::Count::required},
                         repeated_option("--goals", "CH,...", "Goal channels, from coarse to fine"),
                         option("--actor", "CH", "Each of its labels has episodes of its own"),
                         option("--instance", "CH", "Changes between a goal and its repeat"),
                         option("--gap", "DURATION", "A longer pause ends an episode"),
                         option("--per", "CH", "A change in this channel ends an episode"),
                         flag("--per-goal", "The end of the top goal does, stated or inferred"),
                         time_option("Learn from the episodes that start in it (all)"),
                         option("--states", "N", "The most hidden states per goal path (8)"),
                         option("--seed", "N", "For the random restarts (1)"),
                         flag("--no-merge", "Keep repeated events as steps of their own"),
                         flag("--no-clock", "Learn order alone, not what happens at what time"),
                         timeout_option()},
          .examples =
              {"stemdb episodes learn home.stem --observe activity --actor resident",
               "stemdb episodes learn robot.stem --observe place --goals task,subtask --gap 30m"},
          .run = learn,
          .notes =
              "An episode is a day in the store's zone, unless --gap, --per or --per-goal says "
              "otherwise."};
}

Command scripts_command() {
  return {.name = "scripts",
          .summary = "List the scripts that have been learned",
          .parameters = {store_parameter(), format_option()},
          .examples = {"stemdb episodes scripts home.stem"},
          .run = list_scripts};
}

}  // namespace stemdb::tools::episodes
