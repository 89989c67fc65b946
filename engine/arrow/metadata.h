// What a column's Arrow type cannot say of its channel, as the metadata of its field.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "stemdb/schema.h"

namespace stemdb::engine::arrow {

using Metadata = std::map<std::string, std::string>;

/// To and from the form of ArrowSchema::metadata.
std::string encode(const Metadata& metadata);
Metadata decode_metadata(const char* encoded);

Metadata channel_metadata(const Channel& channel);
/// Empty if the metadata states no kind. Throws invalid_argument if it is malformed.
std::optional<Channel> stated_channel(const std::string& name, const Metadata& metadata);

/// For a column of a field's nodes.
Metadata field_metadata();
bool states_field(const Metadata& metadata);

/// For the column `time`: the zone and the scale of time.
Metadata time_metadata(const Schema& schema);
/// Gives `schema` those that are stated.
void take_stated_time(const Metadata& metadata, Schema& schema);

}  // namespace stemdb::engine::arrow
