// What a node covers of one channel, in each output format.
#pragma once

#include <string>

#include "stemdb/nodes.h"
#include "stemdb/syntax.h"
#include "tools/formats/record_printer.h"

namespace stemdb::tools {

/// A table's cell, a JSON value, or a CSV cell with its quotes. `channel` is null for an earlier
/// field or a built-in channel.
std::string extent_text(const Extent& extent, const Channel* channel, const Zone& zone,
                        Format format);

}  // namespace stemdb::tools
