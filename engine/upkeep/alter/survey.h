// Reads a channel's values to tell how they would convert.
#pragma once

#include "query/source/source.h"
#include "stemdb/alter.h"

namespace stemdb::engine::upkeep {

/// How many parts most values of `from`, one of the source's channels, have as `to`. 0 if none has
/// any.
std::size_t usual_dimensions(const query::Source& source, const Channel& from, const Channel& to,
                             const std::vector<std::string>& missing);

Altered::Conversion survey(const query::Source& source, const Channel& from, const Channel& to,
                           const std::vector<std::string>& missing);

}  // namespace stemdb::engine::upkeep
