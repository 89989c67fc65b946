// Counts the events that pass a filter.
#pragma once

#include <vector>

#include "query/source/source.h"
#include "stemdb/count.h"

namespace stemdb::query {

/// In one source, or in those of a fleet as if they were one. Throws invalid_argument or not_found.
std::vector<Group> count(std::span<const Source> sources, const Counting& counting);

}  // namespace stemdb::query
