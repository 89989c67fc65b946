// stemdb episodes forget and pin: deletes faded mems, and shields episodes from that.
#include <fmt/core.h>

#include <algorithm>

#include "io/text/text.h"
#include "tools/commands/episodes/subcommands.h"
#include "tools/output/cells.h"
#include "tools/output/console.h"

namespace stemdb::tools::episodes {
namespace {

void print_losses(const Forgetting& result, Format format, const Zone& zone) {
  Printer printer{format,
                  {"episode", "channel", "label", "from", "to", "retention", "last_record"}};
  for (const Forgetting::Loss& loss : result.forgotten) {
    printer.add({loss.episode, loss.channel, datum_of(loss.label),
                 time_cell(loss.span.from, zone, format), time_cell(loss.span.to, zone, format),
                 loss.retention, loss.last_record});
  }
  printer.finish();
}

void forget(const Arguments& arguments) {
  const Format format = format_from(arguments);
  ForgetOptions options{.preview = !arguments.has("--yes")};
  options.scale = arguments.duration("--scale").value_or(options.scale);
  options.threshold = arguments.number("--threshold", options.threshold);
  const Store store = open_store(arguments, options.preview);
  const Zone zone{store.schema()};
  options.at = period_from(arguments, "--at", zone).from;
  const Forgetting result = as_usage("forget", [&] { return Episodes{store}.forget(options); });

  std::string summary =
      fmt::format("{} {} and {}, leaving {}.", options.preview ? "Would forget" : "Forgot",
                  io::counted(result.forgotten.size(), "mem"),
                  io::counted(result.anchors, "time anchor"), io::counted(result.kept, "mem"));
  if (result.reasons > 0) {
    summary += fmt::format(" With them: {} for surprise.", io::counted(result.reasons, "reason"));
  }
  if (const auto last =
          std::ranges::count(result.forgotten, true, &Forgetting::Loss::last_record)) {
    summary += fmt::format(" Their events were dropped, so {} cannot be made again.", last);
  }
  if (options.preview || arguments.has("--format")) {
    print_losses(result, format, zone);
    notice(summary + (options.preview ? " Add --yes to do it." : ""));
  } else {
    print(summary + '\n');
  }
}

void pin(const Arguments& arguments) {
  const bool pinned = !arguments.has("--remove");
  const EpisodeId id = arguments.count("ID");
  Episodes{open_store(arguments)}.pin(id, pinned);
  print(fmt::format("Episode {} is {}pinned.\n", id, pinned ? "" : "not "));
}

}  // namespace

Command forget_command() {
  return {.name = "forget",
          .summary = "Delete the mems that have faded, after a preview",
          .parameters = {store_parameter(),
                         {"--at", "TIME", "The moment at which ages are taken, such as now",
                          Parameter::Count::required},
                         option("--scale", "DURATION", "A mem's strength per nat of gain (7d)"),
                         option("--threshold", "R", "Mems with less retention go (0.05)"),
                         flag("--yes", "Do delete them"),
                         format_option(),
                         timeout_option()},
          .examples = {"stemdb episodes forget home.stem --at now",
                       "stemdb episodes forget home.stem --at now --scale 30d --yes"},
          .run = forget,
          .notes = "Retention is exp(-age / strength). Events and pinned episodes are left alone."};
}

Command pin_command() {
  return {.name = "pin",
          .summary = "Keep an episode from forgetting",
          .parameters = {store_parameter(), positional("ID", "The episode"),
                         flag("--remove", "Let it forget again"), timeout_option()},
          .examples = {"stemdb episodes pin home.stem 12"},
          .run = pin};
}

}  // namespace stemdb::tools::episodes
