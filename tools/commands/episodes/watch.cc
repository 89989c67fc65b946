// stemdb episodes watch: what a script makes of a stream, step by step.
#include <thread>

#include "tools/commands/episodes/subcommands.h"
#include "tools/output/cells.h"
#include "tools/output/console.h"

namespace stemdb::tools::episodes {
namespace {

constexpr std::chrono::milliseconds poll_interval{200};

std::vector<std::string> columns_of(const EpisodeLayout& layout) {
  std::vector<std::string> columns{"time", "actor", "symbol"};
  for (std::size_t level = 1; level <= layout.goals.size(); ++level) {
    const std::string goal = "goal" + std::to_string(level);
    columns.insert(columns.end(), {goal, goal + "_p"});
  }
  columns.insert(columns.end(), {"next", "next_p", "surprise", "belief_shift", "uncertainty",
                                 "boundary", "new_episode"});
  return columns;
}

std::vector<Datum> row_of(const Outlook& outlook, Format format, const Zone& zone) {
  std::vector<Datum> row{time_cell(outlook.time, zone, format), datum_of(outlook.actor),
                         datum_of(outlook.symbol)};
  const auto add = [&](const Recalled& belief) {
    row.push_back(datum_of(belief.label));
    row.push_back(rounded(belief.probability, format));
  };
  for (const Outlook::Goal& each : outlook.goals) add(each.goal);
  add(outlook.next);
  for (const double figure :
       {outlook.surprise, outlook.belief_shift, outlook.uncertainty, outlook.boundary}) {
    row.push_back(rounded(figure, format));
  }
  row.emplace_back(outlook.new_episode);
  return row;
}

void run_watch(const Arguments& arguments) {
  const bool follow = arguments.has("--follow");
  const Format format =
      follow && !arguments.has("--format") ? Format::jsonl : format_from(arguments);
  if (follow && format == Format::table) throw UsageError("--follow writes jsonl or csv");
  const Store store = open_to_read(arguments);
  const Zone zone{store.schema()};
  const Selection selection{period_from(arguments, "--time", zone), where_from(arguments, store)};
  Watcher watcher = Episodes{store}.watch(script_from(arguments));
  Printer printer{format, columns_of(watcher.layout())};
  std::pair<Time, EventId> seen{selection.interval.from, 0};
  while (true) {
    const Selection rest{{seen.first, selection.interval.to}, selection.where};
    for (const Event& event : as_usage("--where", [&] { return store.select(rest); })) {
      if (std::pair{event.time, event.id} <= seen) continue;
      seen = {event.time, event.id};
      for (const Outlook& outlook : watcher.observe(event))
        printer.add(row_of(outlook, format, zone));
    }
    if (!follow) return printer.finish();
    flush_output();
    std::this_thread::sleep_for(poll_interval);
  }
}

}  // namespace

Command watch_command() {
  return {.name = "watch",
          .summary = "Follow a stream: its goals, what comes next, and what is surprising",
          .parameters = {store_parameter(), script_option(),
                         time_option("Replay the events that start in it (all)"), where_option(),
                         unless_option(),
                         flag("--follow", "Then wait for new events, and write jsonl by default"),
                         format_option()},
          .examples = {"stemdb episodes watch home.stem --time 2013-01-21 --where resident=r1",
                       "stemdb episodes watch home.stem --time today.. --follow"},
          .run = run_watch,
          .notes =
              "Goals are inferred from symbols and times alone. --follow passes over events "
              "that are earlier than the last one shown."};
}

}  // namespace stemdb::tools::episodes
