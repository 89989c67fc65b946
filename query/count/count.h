// Counts the events that pass a filter.
#pragma once

#include <vector>

#include "query/source/source.h"
#include "stemdb/count.h"

namespace stemdb::query {

/// Throws invalid_argument or not_found.
std::vector<Group> count(const Source& source, const Counting& counting);

}  // namespace stemdb::query
