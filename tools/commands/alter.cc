// stemdb alter: shows what renaming, dropping or converting channels would do, and with --yes does
// it.
#include "stemdb/alter.h"

#include <fmt/format.h>

#include "io/text/text.h"
#include "stemdb/io.h"
#include "tools/cli/query_options.h"
#include "tools/output/console.h"

namespace stemdb::tools {
namespace {

Alteration alteration_from(const Arguments& arguments) {
  Alteration alteration{.drop = arguments.all("--drop"),
                        .missing = arguments.all("--missing"),
                        .drop_scripts = arguments.has("--drop-scripts"),
                        .allow_loss = arguments.has("--allow-loss"),
                        .preview = !arguments.has("--yes")};
  for (const auto& pair : arguments.pairs("--rename")) {
    if (!alteration.rename.insert(pair).second)
      throw UsageError("--rename names " + io::quote(pair.first) + " twice");
  }
  for (const auto& pair : arguments.pairs("--kind")) {
    alteration.kind.push_back(
        as_usage("--kind", [&] { return channel_of_kind(pair.first, pair.second); }));
  }
  if (alteration.rename.empty() && alteration.drop.empty() && alteration.kind.empty())
    throw UsageError("say what to change, with --rename, --drop or --kind");
  return alteration;
}

// As --kind takes it.
std::string kind_word(const Channel& channel) {
  if (channel.metric == Metric::rotation) return "rotation";
  const bool is_single = channel.precision == Precision::float32;
  const std::string_view word = channel.metric != Metric::cosine ? name_of(channel.kind)
                                : is_single                      ? "embedding"
                                                                 : "cosine";
  return channel.has_dimensions() ? fmt::format("{}:{}", word, channel.dimensions)
                                  : std::string{word};
}

void print_change(const std::string& text) { print("  " + io::printable(text) + '\n'); }

void print_conversion(const Altered::Conversion& conversion) {
  const auto& [before, after, converted, rounded, missing, unconverted, misfits] = conversion;
  print_change(fmt::format("{} from {} to {}", before.name, kind_word(before), kind_word(after)));
  print_change("  converted: " + io::counted(converted, "value"));
  if (rounded != 0)
    print_change("  of those, rounded to float32: " + io::counted(rounded, "value"));
  if (missing != 0) print_change("  taken as no value: " + io::counted(missing, "value"));
  if (unconverted != 0) print_change("  not converted: " + io::counted(unconverted, "value"));
  for (const Altered::Misfit& misfit : misfits) {
    print_change(
        fmt::format("    '{}' in event {}{}", misfit.text, misfit.event,
                    misfit.count > 1 ? fmt::format(" and {} more", misfit.count - 1) : ""));
  }
  if (!before.scale.empty() && after.scale.empty()) print_change("  its stated scale goes");
  if (!before.period.empty() && after.period.empty()) print_change("  its period goes");
  if (before.columns.size() > 1 && before.columns != after.columns)
    print_change(
        fmt::format("  imports no longer fill it from {}", fmt::join(before.columns, ", ")));
}

void print_altered(const Altered& altered) {
  for (const auto& [from, to] : altered.renamed)
    print_change(fmt::format("rename {} to {}", from, to));
  for (const auto& [name, events] : altered.dropped)
    print_change(fmt::format("drop {}, from {}", name, io::counted(events, "event")));
  std::ranges::for_each(altered.conversions, print_conversion);
  for (const std::string& field : altered.fields)
    print_change("field " + field + " follows the new names");
  for (const ScriptVersion version : altered.scripts)
    print_change(fmt::format("script {} and its episodes follow the new names", version));
  if (!altered.dropped_scripts.empty()) {
    print_change(fmt::format("drop script {}, with {}", fmt::join(altered.dropped_scripts, " and "),
                             io::counted(altered.dropped_episodes, "episode")));
  }
  if (altered.lost_episodes != 0)
    print_change("  lost for good, having no events: " +
                 io::counted(altered.lost_episodes, "episode"));
  if (altered.tallies != 0)
    print_change("take labels from " + io::counted(altered.tallies, "record") +
                 " of dropped events");
}

void run_alter(const Arguments& arguments) {
  Alteration alteration = alteration_from(arguments);
  for (Channel& channel : alteration.kind) {
    if (channel.kind == Kind::set || channel.kind == Kind::geo || channel.has_dimensions())
      channel.separator = arguments.text("--separator");
  }
  Store store = open_store(arguments, alteration.preview);
  const Altered altered = alter(store, alteration);
  if (altered.empty()) return notice("the store is like that already, so nothing has changed");
  print(alteration.preview ? "Would alter:\n" : "Altered:\n");
  print_altered(altered);
  if (!alteration.preview) {
    if (!altered.dropped.empty() || !altered.conversions.empty())
      notice("the old bytes stay in the file until you run 'stemdb compact'");
    return;
  }
  if (!altered.loses() || alteration.allow_loss)
    return notice("nothing has changed; add --yes to alter it");
  const auto is_whole = [](const Altered::Conversion& each) { return each.unconverted == 0; };
  notice(std::ranges::all_of(altered.conversions, is_whole)
             ? "nothing has changed; add --yes, and --allow-loss to lose those episodes"
             : "nothing has changed; add --yes, with --missing WORD if a word means no value, or "
               "--allow-loss");
}

}  // namespace

Command alter_command() {
  return {
      .name = "alter",
      .summary = "Rename channels, drop them or change their kinds, in one commit",
      .parameters =
          {store_parameter(), repeated_option("--rename", "OLD=NEW", "Rename a channel or field"),
           repeated_option("--drop", "NAME", "Drop a channel or field, with its values"),
           repeated_option("--kind", "CH=KIND",
                           "Convert a channel to a kind that import's --kind takes"),
           repeated_option("--missing", "WORD", "In those channels, a word that means no value"),
           option("--separator", "TEXT",
                  "What sets apart the labels of a new set (|), or the parts of a vector"),
           flag("--drop-scripts", "Drop the scripts that use what changes, with their episodes"),
           flag("--allow-loss", "Lose values that do not convert, and episodes without events"),
           flag("--yes", "Do alter it"), timeout_option()},
      .examples = {"stemdb alter dives.stem --kind depth=number --missing unknown",
                   "stemdb alter lobby.stem --rename objects=people --drop note --yes"},
      .run = run_alter,
      .notes =
          "Without --yes it only shows what would happen. Name each channel as the store has it "
          "now."};
}

}  // namespace stemdb::tools
