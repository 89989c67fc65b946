// --in, which puts a question to something other than the events.
#pragma once

#include "stemdb/nodes.h"
#include "tools/cli/command.h"

namespace stemdb::tools {

Parameter in_option();
/// The store's events, or its mems. Never creates or changes a store.
Snapshot table_from(const Arguments& arguments);

/// For commands that take a field as well as `mems`.
Parameter in_field_option();
bool asks_field(const Arguments& arguments);

/// The field that --in names.
Nodes nodes_from(const Arguments& arguments, const Reader& reader);

}  // namespace stemdb::tools
