#include "tools/cli/in_option.h"

#include "stemdb/episodes.h"
#include "tools/cli/query_options.h"

namespace stemdb::tools {

Parameter in_option() { return option("--in", "mems", "Ask the episodes' mems, not the events"); }

Snapshot table_from(const Arguments& arguments) {
  const bool mems = arguments.choice("--in", {"mems"}).has_value();
  const Store store = open_to_read(arguments);
  return mems ? Episodes{store}.mems() : store.snapshot();
}

Parameter in_field_option() {
  return option("--in", "FIELD|mems", "Ask a field's nodes or the episodes' mems, not the events");
}

bool asks_field(const Arguments& arguments) { return arguments.text("--in", "mems") != "mems"; }

Nodes nodes_from(const Arguments& arguments, const Reader& reader) {
  return as_usage("--in", [&] { return Nodes{reader, arguments.text("--in")}; });
}

}  // namespace stemdb::tools
