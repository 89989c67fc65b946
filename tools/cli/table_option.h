// --in, which puts a question to something other than the events.
#pragma once

#include "stemdb/reader.h"
#include "tools/cli/command.h"

namespace stemdb::tools {

Parameter in_option();
/// The store's events, or its mems. Never creates or changes a store.
Snapshot table_from(const Arguments& arguments);

}  // namespace stemdb::tools
