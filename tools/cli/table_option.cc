#include "tools/cli/table_option.h"

#include "stemdb/episodes.h"
#include "tools/cli/query_options.h"

namespace stemdb::tools {

Parameter in_option() { return option("--in", "mems", "Ask the episodes' mems, not the events"); }

Snapshot table_from(const Arguments& arguments) {
  const bool mems = arguments.choice("--in", {"mems"}).has_value();
  const Store store = open_to_read(arguments);
  return mems ? Episodes{store}.mems() : store.snapshot();
}

}  // namespace stemdb::tools
