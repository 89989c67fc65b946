#include "tools/cli/field_questions.h"

#include "tools/cli/console.h"
#include "tools/cli/query_options.h"
#include "tools/formats/node_printer.h"

namespace stemdb::tools {
namespace {

constexpr std::size_t nodes_at_a_time = 8192;

}  // namespace

Parameter in_field_option() {
  return option("--in", "FIELD|mems", "Ask a field's nodes or the episodes' mems, not the events");
}

bool asks_field(const Arguments& arguments) {
  return arguments.has("--in") && arguments.text("--in") != "mems";
}

Nodes nodes_from(const Arguments& arguments, const Reader& reader) {
  return as_usage("--in", [&] { return Nodes{reader, arguments.text("--in")}; });
}

void dump_nodes(const Arguments& arguments) {
  const Snapshot reader = open_to_read(arguments).snapshot();
  const Nodes nodes = nodes_from(arguments, reader);
  const Cue where = where_from(arguments, reader);
  auto page = as_usage("--where", [&] { return nodes.list(0, nodes_at_a_time, where); });
  NodePrinter printer{format_from(arguments), reader.schema(), arguments.text("--in"),
                      NodePrinter::Rows::nodes};
  for (; !page.empty(); page = nodes.list(page.back().id + 1, nodes_at_a_time, where)) {
    for (const Node& node : page) printer.add(node);
  }
  printer.finish();
}

void recall_nodes(const Arguments& arguments) {
  for (const char* name : {"--like", "--explain-id", "--through"}) {
    if (arguments.has(name)) throw UsageError(std::string{name} + " is for events, not for nodes");
  }
  const Format format = format_from(arguments);
  const Snapshot reader = open_to_read(arguments).snapshot();
  const Nodes nodes = nodes_from(arguments, reader);
  const Cue cue = cue_from(arguments, reader);
  const std::vector<NodeHit> hits = as_usage("cue", [&] { return nodes.recall(cue); });
  NodePrinter printer{
      format, reader.schema(), arguments.text("--in"),
      arguments.has("--explain") ? NodePrinter::Rows::matches : NodePrinter::Rows::hits};
  for (const NodeHit& hit : hits) printer.add(hit);
  printer.finish();
  if (hits.empty() && format == Format::table) notice("no hits");
}

Parameter through_option() {
  return repeated_option("--through", "FIELD", "Match by the nodes that the terms activate there");
}

Cue lifted(const Arguments& arguments, const Reader& reader, Cue cue) {
  for (const std::string& field : arguments.all("--through")) {
    cue = as_usage("--through", [&] { return Nodes{reader, field}.lift(cue); });
  }
  return cue;
}

}  // namespace stemdb::tools
