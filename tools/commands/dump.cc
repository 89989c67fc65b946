// stemdb dump: every event.
#include "stemdb/upkeep.h"
#include "tools/cli/console.h"
#include "tools/cli/field_questions.h"
#include "tools/cli/query_options.h"
#include "tools/cli/table_option.h"
#include "tools/formats/event_printer.h"

namespace stemdb::tools {
namespace {

void print_archive(const Arguments& arguments) {
  if (arguments.has("--where") || arguments.has("--in") ||
      arguments.text("--format", "jsonl") != "jsonl") {
    throw UsageError("--all writes the whole store as JSON Lines, and takes no other option");
  }
  write_archive(arguments.text("STORE"), print);
}

void run_dump(const Arguments& arguments) {
  if (arguments.has("--all")) return print_archive(arguments);
  const Format format = format_from(arguments);
  if (asks_field(arguments)) return dump_nodes(arguments);
  const Snapshot store = table_from(arguments);
  const Selection selection{.where = where_from(arguments, store)};
  Cursor cursor = as_usage("--where", [&] { return store.select(selection); });
  EventPrinter printer{format, store.schema()};
  const std::uint64_t shown = printer.add(std::move(cursor));
  printer.finish();
  if (shown == 0 && format == Format::table) notice("no events");
}

}  // namespace

Command dump_command() {
  return {.name = "dump",
          .summary = "Print every event, in time order",
          .parameters = {store_parameter(), where_option(), in_field_option(), format_option(),
                         flag("--all", "An archive of everything, ids included, for restore")},
          .examples = {"stemdb dump lobby.stem --format jsonl > lobby.jsonl",
                       "stemdb dump lobby.stem --in place"},
          .run = run_dump,
          .notes = "jsonl and csv are exact, and import again. A table shortens long values."};
}

}  // namespace stemdb::tools
