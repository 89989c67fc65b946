// Counts what a table holds.
#pragma once

#include "engine/read/view.h"
#include "stemdb/reader.h"

namespace stemdb::engine {

Info info_of(const View& view);

}  // namespace stemdb::engine
