// stemdb delete: shows what deleting some events would remove, and with --yes removes it.
#include <fmt/format.h>

#include <span>

#include "io/text/text.h"
#include "stemdb/upkeep.h"
#include "tools/cli/query_options.h"
#include "tools/output/console.h"

namespace stemdb::tools {
namespace {

Deletion deletion_from(const Arguments& arguments, const Store& store) {
  Deletion deletion{.preview = !arguments.has("--yes")};
  const bool selects = arguments.has("--from") || arguments.has("--to") || has_filters(arguments);
  if (selects + arguments.has("--id") + arguments.has("--all") != 1) {
    throw UsageError(
        "choose the events in one way: by --id, by --from, --to, --where and --unless, or --all");
  }
  for (const std::string& id : arguments.list("--id")) {
    deletion.ids.push_back(Arguments{{{"--id", {id}}}}.count("--id"));
  }
  if (arguments.has("--id")) return deletion;

  const Zone zone{store.schema()};
  const Time present = now();
  const auto period = [&](const char* name) {
    // An unset shell variable must not mean all time.
    if (io::trim(arguments.text(name, "..")).empty())
      throw UsageError(std::string{name} + " is empty");
    return period_from(arguments, name, zone, present);
  };
  const Selection selection{.interval = {period("--from").from, period("--to").to},
                            .where = where_from(arguments, store)};
  if (selection.interval.to < selection.interval.from) throw UsageError("--to is before --from");
  as_usage("--where", [&] { return store.select(selection); });
  deletion.selection = selection;
  return deletion;
}

template <class Item>
std::string some_of(const std::vector<Item>& items) {
  const auto shown = std::span{items}.first(std::min<std::size_t>(items.size(), 20));
  return fmt::format(
      "{}{}", fmt::join(shown, ", "),
      shown.size() < items.size() ? fmt::format(" and {} more", items.size() - shown.size()) : "");
}

void print_removed(const Deleted& deleted, const Zone& zone) {
  const auto line = [](const std::string& text) { print("  " + io::printable(text) + '\n'); };
  line(io::counted(deleted.events, "event") +
       (deleted.span ? fmt::format(", from {} to {}", zone.format(deleted.span->from),
                                   zone.format(deleted.span->to))
                     : ""));
  for (const auto& [channel, count] : deleted.labels) {
    line(io::counted(count, "label") + " of " + channel);
  }
  for (const auto& [field, nodes] : deleted.nodes) {
    if (nodes.removed.empty()) continue;
    line(io::counted(nodes.removed.size(), "node") + " of " + field + ": " +
         some_of(nodes.removed));
  }
  if (deleted.episodes != 0) line(io::counted(deleted.episodes, "episode"));
  if (deleted.mems != 0) line(io::counted(deleted.mems, "mem"));
  if (deleted.tallies != 0) line(io::counted(deleted.tallies, "record") + " of dropped events");
}

void print_remaining(const Deleted& deleted) {
  std::string lines;
  const auto line = [&](const std::string& text) { lines += "  " + io::printable(text) + '\n'; };
  for (const auto& [field, nodes] : deleted.nodes) {
    if (nodes.surviving.empty()) continue;
    line(fmt::format("the extents of {} of {}: {}", io::counted(nodes.surviving.size(), "node"),
                     field, some_of(nodes.surviving)));
  }
  if (!deleted.scripts.empty()) {
    line(fmt::format("the routines learned by {}, by version: {}",
                     io::counted(deleted.scripts.size(), "script"), some_of(deleted.scripts)));
  }
  if (!deleted.kept_episodes.empty()) {
    line(fmt::format("the mems of {}, whose events were dropped: {}",
                     io::counted(deleted.kept_episodes.size(), "episode"),
                     some_of(deleted.kept_episodes)));
  }
  for (const auto& [channel, labels] : deleted.kept_labels) {
    line(fmt::format("{} of {}, for the sake of consolidated events: {}",
                     io::counted(labels.size(), "label"), channel, some_of(labels)));
  }
  if (!lines.empty()) print("What stays, and may still reflect them:\n" + lines);
}

void run_delete(const Arguments& arguments) {
  Store store = open_store(arguments, !arguments.has("--yes"));
  const Deletion deletion = deletion_from(arguments, store);
  const Deleted deleted = delete_events(store, deletion);
  if (deleted.empty()) {
    print_remaining(deleted);
    return notice("nothing matches, so there is nothing to delete");
  }
  print(deletion.preview ? "Would delete:\n" : "Deleted:\n");
  print_removed(deleted, Zone{store.schema()});
  print_remaining(deleted);
  notice(deletion.preview ? "nothing has changed; add --yes to delete them"
                          : "their bytes stay in the file until you run 'stemdb compact'");
}

}  // namespace

Command delete_command() {
  return {.name = "delete",
          .summary = "Delete events, and what was derived from them alone",
          .parameters = {store_parameter(), repeated_option("--id", "ID,...", "These events"),
                         option("--from", "TIME", "Events that last until this time or later"),
                         option("--to", "TIME",
                                "Events that start by this time; a date is a whole day"),
                         where_option(), unless_option(), scope_option(),
                         flag("--all", "Every event, episode and mem"),
                         flag("--yes", "Do delete them"), timeout_option()},
          .examples = {"stemdb delete lobby.stem --where objects=p7",
                       "stemdb delete lobby.stem --to now-1y --yes",
                       "stemdb delete lobby.stem --id 17,18 --yes"},
          .run = run_delete,
          .notes = "Without --yes it only shows what would go, and what would still reflect it."};
}

}  // namespace stemdb::tools
