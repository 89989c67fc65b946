// Schemas as TOML. docs/import.md lists the keys.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "stemdb/schema.h"

namespace stemdb::tools {

/// Channels and fields keep the order of the text. What the text does not say about the zone and
/// the time comes from `defaults`. Errors name `source`, the line and the column. The schema is not
/// validated, since its fields may rely on channels that a store or an import supplies.
Schema parse_schema(std::string_view toml, const std::string& source, const Schema& defaults = {});

std::string format_schema(const Schema& schema);
std::string format_channel(const Channel& channel);

/// A kind's name, or "embedding" or "cosine", and then ":N" for the number of parts, which is
/// otherwise 0 where it matters. Throws invalid_argument.
Channel channel_of_kind(std::string name, std::string_view kind);

}  // namespace stemdb::tools
