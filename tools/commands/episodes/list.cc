// stemdb episodes list: episodes by time or by surprise.
#include "tools/commands/episodes/subcommands.h"
#include "tools/output/cells.h"
#include "tools/output/console.h"

namespace stemdb::tools::episodes {
namespace {

Datum reasons_cell(const EpisodeInfo& episode) {
  if (episode.reasons.empty()) return {};
  return joined(episode.reasons, ". ", [](const Reason& reason) { return reason.text; });
}

void run_list(const Arguments& arguments) {
  const Format format = format_from(arguments);
  const Store store = open_to_read(arguments);
  const Zone zone{store.schema()};
  EpisodeQuery query{.interval = period_from(arguments, "--time", zone)};
  if (arguments.choice("--by", {"time", "surprise"}) == 1)
    query.order = EpisodeQuery::Order::surprise;
  query.actor = arguments.given("--actor");
  if (arguments.has("--limit")) query.limit = arguments.count("--limit");
  const std::vector<EpisodeInfo> episodes = Episodes{store}.list(query);

  // A table leaves out the columns that are empty throughout.
  const auto if_any = [&](auto value) {
    if (format != Format::table) return Datum{value};
    if (!value) return Datum{};
    return std::is_same_v<decltype(value), bool> ? Datum{std::string{"yes"}} : Datum{value};
  };
  Printer printer{format,
                  {"episode", "actor", "from", "to", "surprise", "steps", "mems", "anchors",
                   "forgotten", "script", "exact", "pinned", "events_dropped", "reasons"}};
  for (const EpisodeInfo& each : episodes) {
    printer.add({each.id, datum_of(each.actor), time_cell(each.span.from, zone, format),
                 time_cell(each.span.to, zone, format), rounded(each.surprise, format),
                 std::uint64_t{each.steps}, std::uint64_t{each.mems},
                 if_any(std::uint64_t{each.anchors}), if_any(std::uint64_t{each.forgotten}),
                 std::uint64_t{each.script}, if_any(each.exact), if_any(each.pinned),
                 if_any(each.events_dropped), reasons_cell(each)});
  }
  printer.finish();
  if (episodes.empty() && format == Format::table) {
    notice(Episodes{store}.list().empty() ? "no episodes: `stemdb episodes consolidate` makes them"
                                          : "none of the episodes matches");
  }
}

}  // namespace

Command list_command() {
  return {
      .name = "list",
      .summary = "List consolidated episodes, by time or by surprise",
      .parameters = {store_parameter(), option("--by", "ORDER", "time (the default) or surprise"),
                     time_option("Only the episodes that overlap it"),
                     option("--actor", "LABEL", "Only this actor's"),
                     option("--limit", "N", "At most N episodes"), format_option()},
      .examples = {"stemdb episodes list home.stem --by surprise --limit 5"},
      .run = run_list,
      .notes =
          "Surprise adds up what is unusual under the episode's script: how long, how often, when, "
          "in what order, and what is missing. The reasons name what counts most."};
}

}  // namespace stemdb::tools::episodes
