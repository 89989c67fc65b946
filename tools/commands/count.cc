// stemdb count: how many events, and for how long, by their labels and the calendar.
#include <algorithm>

#include "tools/cli/fleet_options.h"
#include "tools/cli/query_options.h"
#include "tools/output/console.h"
#include "tools/output/results.h"

namespace stemdb::tools {
namespace {

/// `store` is a Reader or a Fleet.
void count_in(const auto& store, const Arguments& arguments, Format format) {
  const Schema schema = store.schema();
  Counting counting{.where = where_from(arguments, store),
                    .by = channels_from(arguments, "--by", schema),
                    .per = per_from(arguments),
                    .zone = arguments.given("--zone"),
                    .of = channels_from(arguments, "--of", schema),
                    .gap = arguments.duration("--gap")};
  if (arguments.has("--until-next"))
    counting.until_next = channel_meant(arguments.text("--until-next"), schema);
  if (arguments.has("-k")) counting.k = arguments.count("-k");
  const std::vector<Group> groups = as_usage("count", [&] { return store.count(counting); });
  print_groups(format, schema, counting, groups);
  const auto is_covered = [](const Group& group) { return group.covered.has_value(); };
  if (format == Format::table && !groups.empty() && !counting.until_next &&
      std::ranges::none_of(groups, is_covered))
    notice(
        "these events have no end, so they cover no time; --until-next CH, where CH tells whose "
        "they are, lets each last until the next");
}

void run_count(const Arguments& arguments) {
  const Format format = format_from(arguments);
  if (arguments.has("--gap") && !arguments.has("--until-next"))
    throw UsageError("--gap needs --until-next");
  if (!asks_fleet(arguments)) return count_in(table_from(arguments), arguments, format);
  count_in(fleet_from(arguments, ZoneOption::settles), arguments, format);
}

}  // namespace

Command count_command() {
  return {
      .name = "count",
      .summary = "Count events and the time that they cover, by label and by period",
      .parameters =
          {stores_parameter(Parameter::Count::at_least_one), where_option(), unless_option(),
           latest_option(), scope_option(),
           repeated_option("--by", "CH", "A group for each label or node; repeatable"),
           option("--per", "PERIOD", "And for each hour, day, week, month, year, 15m and so on"),
           option("--zone", "NAME", "Whose calendar that is (the store's)"),
           repeated_option("--of", "CH", "The least, mean and greatest of a number or _duration"),
           option("--until-next", "CH",
                  "An event without an end lasts until the next with its label; * for any"),
           option("--gap", "DURATION", "The longest that --until-next makes an event last"),
           option("-k", "N", "Only the N groups with the most events"), in_option(),
           format_option()},
      .examples = {"stemdb count lobby.stem --by activity",
                   "stemdb count home.stem --where activity=Sleeping --by resident --per week "
                   "--until-next resident",
                   "stemdb count robots/ --by _store --per day",
                   "stemdb count herd.stem --where time_of_day=22:00..05:00 --by place -k 3"},
      .run = run_count,
      .notes =
          "An event counts in the period where it starts, and its time is split among those that "
          "it lasts through.\nAn event without an end covers no time, unless --until-next gives it "
          "one."};
}

}  // namespace stemdb::tools
