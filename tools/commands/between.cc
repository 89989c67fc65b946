// stemdb between: the events that overlap an interval.
#include <limits>

#include "tools/cli/query_options.h"
#include "tools/output/results.h"

namespace stemdb::tools {
namespace {

void run_between(const Arguments& arguments) {
  const Format format = format_from(arguments);
  auto left = arguments.count("--limit", std::numeric_limits<std::uint64_t>::max());
  const Snapshot store = table_from(arguments);
  const Zone zone{store.schema()};
  const Time present = now();
  Selection selection{.interval = {period_from(arguments, "FROM", zone, present).from,
                                   period_from(arguments, "TO", zone, present).to},
                      .where = where_from(arguments, store),
                      .reverse = arguments.has("--reverse")};
  if (selection.interval.to < selection.interval.from) throw UsageError("TO is before FROM");
  Cursor cursor = select_from(arguments, store, selection);
  print_events(format, selection.part_of(store.schema()),
               [&](Event& event) { return left-- > 0 && cursor.next(event); });
}

}  // namespace

Command between_command() {
  return {
      .name = "between",
      .summary = "List the events that overlap an interval, in time order",
      .parameters = {store_parameter(),
                     positional("FROM", "A time, a date or now-2h; .. for no limit"),
                     positional("TO", "Likewise. Both ends count, and a date is the whole day"),
                     where_option(), unless_option(), latest_option(), scope_option(),
                     channels_option(), flag("--reverse", "Latest first"),
                     option("--limit", "N", "At most N events"), in_option(), format_option()},
      .examples = {"stemdb between lobby.stem 2017-01-02T10:12 2017-01-02T10:13",
                   "stemdb between home.stem .. now --where activity=shower --reverse --limit 1"},
      .run = run_between};
}

}  // namespace stemdb::tools
