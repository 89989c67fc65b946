// stemdb episodes consolidate: turns episodes into mems, and on request drops their events.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/text/text.h"
#include "tools/commands/episodes/subcommands.h"
#include "tools/output/console.h"

namespace stemdb::tools::episodes {
namespace {

std::optional<Recipe> recipe_from(const Arguments& arguments) {
  constexpr std::array names{"--rule", "--budget", "--exact", "--min-loss", "--tolerance"};
  if (std::ranges::none_of(names, [&](const char* name) { return arguments.has(name); })) return {};
  if (arguments.has("--exact") && (arguments.has("--budget") || arguments.has("--min-loss"))) {
    throw UsageError("--exact takes as many mems as it needs: leave out --budget and --min-loss");
  }
  Recipe recipe{.exact = arguments.has("--exact"), .min_loss = arguments.number("--min-loss")};
  if (arguments.choice("--rule", {"describe", "surprise"}) == 1)
    recipe.rule = Recipe::Rule::surprise;
  recipe.budget = small_count(arguments, "--budget", recipe.budget);
  if (const auto tolerance = arguments.duration("--tolerance")) recipe.tolerance = *tolerance;
  if (recipe.min_loss < 0) throw UsageError("--min-loss: the least loss must be 0 or more");
  return recipe;
}

void print_counts(const Consolidation& result, bool preview) {
  std::string line = fmt::format(
      "{} {} and {} {} with script {}, in {}; {} unchanged", preview ? "Would add" : "Added",
      io::counted(result.added, "episode"), preview ? "remake" : "remade", result.replaced,
      result.script, io::counted(result.mems, "mem"), result.unchanged);
  if (result.sealed > 0) line += fmt::format(", {} without their events", result.sealed);
  if (result.unfinished > 0) line += fmt::format(", {} still going on", result.unfinished);
  print(line + ".\n");
}

void print_drop(const Consolidation::Drop& drop, bool preview) {
  print(fmt::format("{} {} (about {}), for {} (about {}).\n", preview ? "Would drop" : "Dropped",
                    io::counted(drop.events, "event"), io::counted(drop.event_bytes, "byte"),
                    io::counted(drop.episodes, "episode"),
                    io::counted(drop.episode_bytes, "byte")));
  if (drop.events == 0) return;
  // Rounding must not turn a small loss into none.
  const double percent =
      drop.time_recalled < 1 - 1e-12 ? std::min(100 * drop.time_recalled, 99.9) : 100;
  print(fmt::format("Recall is right for {:.1f}% of their time, and has every step of {}.\n",
                    percent, io::counted(drop.exact_episodes, "episode")));
  if (drop.episode_bytes >= drop.event_bytes) print("That saves no space.\n");
  if (drop.lost_channels.empty()) return;
  print(
      io::printable(fmt::format("No mem keeps these channels: {}. A tally keeps which labels went "
                                "together, so that they can be deleted.",
                                fmt::join(drop.lost_channels, ", "))) +
      '\n');
}

void run_consolidate(const Arguments& arguments) {
  ConsolidateOptions options{.script = script_from(arguments),
                             .recipe = recipe_from(arguments),
                             .redo = arguments.has("--redo"),
                             .drop_events = arguments.has("--drop-events")};
  const bool unconfirmed = options.drop_events && !arguments.has("--yes");
  options.preview = unconfirmed || arguments.has("--dry-run");
  const Store store = open_store(arguments, options.preview);
  options.interval = period_from(arguments, "--time", Zone{store.schema()});
  const Consolidation result = Episodes{store}.consolidate(options);
  print_counts(result, options.preview);
  if (options.drop_events) print_drop(result.drop, options.preview);
  if (unconfirmed) notice("nothing was changed: add --yes to drop the events for good");
}

}  // namespace

Command consolidate_command() {
  return {.name = "consolidate",
          .summary = "Turn new and changed episodes into mems",
          .parameters = {store_parameter(), script_option(),
                         time_option("Only the episodes that start in it"),
                         option("--budget", "N", "The most mems per episode (10)"),
                         flag("--exact", "As many mems as it takes to recall every step"),
                         option("--rule", "RULE", "describe (the default) or surprise"),
                         option("--min-loss", "NATS", "Stop once the loss is below this"),
                         option("--tolerance", "DURATION", "Keep each step's time to within this"),
                         flag("--redo", "Remake unchanged episodes too, as for a newer script"),
                         flag("--drop-events", "Preview deleting the episodes' events"),
                         flag("--yes", "Do delete them"),
                         flag("--dry-run", "Report, and change nothing"), timeout_option()},
          .examples = {"stemdb episodes consolidate home.stem",
                       "stemdb episodes consolidate home.stem --exact --tolerance 1m",
                       "stemdb episodes consolidate home.stem --time ..now-1y --drop-events"},
          .run = run_consolidate,
          .notes =
              "Without --budget, --exact, --rule, --min-loss or --tolerance, episodes that "
              "exist keep their own."};
}

}  // namespace stemdb::tools::episodes
