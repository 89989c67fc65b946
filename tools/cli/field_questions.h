// What --in FIELD and --through FIELD do for the commands that take them.
#pragma once

#include "stemdb/nodes.h"
#include "tools/cli/command.h"

namespace stemdb::tools {

/// --in, for commands that take a field as well as `mems`.
Parameter in_field_option();
bool asks_field(const Arguments& arguments);

/// The field that --in names.
Nodes nodes_from(const Arguments& arguments, const Reader& reader);

void dump_nodes(const Arguments& arguments);
void recall_nodes(const Arguments& arguments);

/// --through
Parameter through_option();
/// The cue, lifted through each field that --through names.
Cue lifted(const Arguments& arguments, const Reader& reader, Cue cue);

}  // namespace stemdb::tools
