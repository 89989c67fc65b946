// stemdb dump: every event.
#include "stemdb/upkeep.h"
#include "tools/cli/query_options.h"
#include "tools/output/console.h"
#include "tools/output/results.h"

namespace stemdb::tools {
namespace {

void print_archive(const Arguments& arguments) {
  if (has_filters(arguments) || arguments.has("--in") || arguments.has("--scope") ||
      arguments.has("--channels") || arguments.text("--format", "jsonl") != "jsonl") {
    throw UsageError("--all writes the whole store as JSON Lines, and takes no other option");
  }
  write_archive(arguments.text("STORE"), print);
}

void dump_nodes(const Arguments& arguments, Format format) {
  constexpr std::size_t nodes_at_a_time = 8192;
  if (arguments.has("--channels")) throw UsageError("--channels is for events, not for nodes");
  const Snapshot store = open_to_read(arguments).snapshot();
  const Nodes nodes = nodes_from(arguments, store);
  const Cue where = where_from(arguments, store);
  NodeId next = 0;
  print_nodes(format, store.schema(), arguments.text("--in"), [&] {
    auto page = as_usage("--where", [&] { return nodes.list(next, nodes_at_a_time, where); });
    if (!page.empty()) next = page.back().id + 1;
    return page;
  });
}

void run_dump(const Arguments& arguments) {
  if (arguments.has("--all")) return print_archive(arguments);
  const Format format = format_from(arguments);
  if (asks_field(arguments)) return dump_nodes(arguments, format);
  const Snapshot store = table_from(arguments);
  Selection selection{.where = where_from(arguments, store)};
  Cursor cursor = select_from(arguments, store, selection);
  print_events(format, selection.part_of(store.schema()),
               [&](Event& event) { return cursor.next(event); });
}

}  // namespace

Command dump_command() {
  return {.name = "dump",
          .summary = "Print every event, in time order",
          .parameters = {store_parameter(), where_option(), unless_option(), latest_option(),
                         scope_option(), channels_option(), in_field_option(), format_option(),
                         flag("--all", "An archive of everything, ids included, for restore")},
          .examples = {"stemdb dump lobby.stem --format jsonl > lobby.jsonl",
                       "stemdb dump lobby.stem --in place"},
          .run = run_dump,
          .notes = "jsonl and csv are exact, and import again. A table shortens long values."};
}

}  // namespace stemdb::tools
