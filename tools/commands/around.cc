// stemdb around: an event with its neighbours in time.
#include "tools/cli/query_options.h"
#include "tools/output/results.h"

namespace stemdb::tools {
namespace {

void run_around(const Arguments& arguments) {
  constexpr std::size_t neighbours = 5;
  const Format format = format_from(arguments);
  const EventId id = arguments.count("ID");
  const Snapshot store = open_to_read(arguments).snapshot();
  const auto events =
      store.around(id, arguments.count("--before", neighbours),
                   arguments.count("--after", neighbours), where_from(arguments, store));
  auto next = events.begin();
  print_events(format, schema_shown(arguments, store), [&](Event& event) {
    if (next == events.end()) return false;
    event = *next++;
    return true;
  });
}

}  // namespace

Command around_command() {
  return {
      .name = "around",
      .summary = "Show what led up to an event, and what followed",
      .parameters = {store_parameter(), positional("ID", "The event's id"),
                     option("--before", "N", "Events before it (5)"),
                     option("--after", "N", "Events after it (5)"), where_option(), unless_option(),
                     latest_option(), scope_option(), channels_option(), format_option()},
      .examples = {"stemdb around lobby.stem 1204 --before 10 --where objects=p1"},
      .run = run_around};
}

}  // namespace stemdb::tools
