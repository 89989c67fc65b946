// What a store holds, in words.
#pragma once

#include <string>

#include "stemdb/upkeep.h"

namespace stemdb::tools {

/// Such as "1,200 events, 14 labels, 3 nodes". Of the rest it names only what there is.
std::string describe(const Contents& contents);

}  // namespace stemdb::tools
