// stemdb complete: the rest of a pattern, read from a field's nodes.
#include "tools/cli/query_options.h"
#include "tools/output/results.h"

namespace stemdb::tools {
namespace {

void run_complete(const Arguments& arguments) {
  const Format format = format_from(arguments);
  const Snapshot store = open_to_read(arguments).snapshot();
  const Nodes nodes = nodes_from(arguments, store);
  Cue cue = parse_terms(arguments.all("TERM"), store);
  cue.where(where_from(arguments, store)).at_least(arguments.number("--min-score"));
  const Completion completion = as_usage("cue", [&] { return nodes.complete(cue); });
  print_completion(format, store.schema(), arguments.text("--in"), completion);
}

}  // namespace

Command complete_command() {
  return {
      .name = "complete",
      .summary = "Fill in the rest of a pattern from what a field has learned",
      .parameters = {store_parameter(),
                     positional("TERM", "The part that you know, as CHANNEL=VALUE",
                                Parameter::Count::at_least_one),
                     {"--in", "FIELD", "The field to ask", Parameter::Count::required},
                     repeated_option("--where", "TERM", "Only nodes that overlap this; repeatable"),
                     unless_option(),
                     option("--min-score", "S", "The least score at which a node counts"),
                     format_option()},
      .examples = {"stemdb complete lobby.stem --in place position=200,250",
                   "stemdb complete lobby.stem --in place landmark=sofa"},
      .run = run_complete,
      .notes = term_help()};
}

}  // namespace stemdb::tools
