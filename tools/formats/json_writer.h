// Events and their values as JSON.
#pragma once

#include <string>
#include <string_view>

#include "stemdb/event.h"
#include "stemdb/schema.h"
#include "stemdb/syntax.h"

namespace stemdb::tools {

/// Escapes every character that a terminal would act on. The result is a TOML string as well.
void append_json_string(std::string& out, std::string_view text);
std::string json_string(std::string_view text);

/// Exact, and with a decimal point wherever import would otherwise see an identifier or lose the
/// sign of zero.
void append_measurement(std::string& out, double number);

/// A float32 channel's values take only the digits that they need.
void append_vector_part(std::string& out, double number, const Channel& channel);

void append_json_value(std::string& out, const Value& value, const Channel& channel);

/// An event's `time`, `end`, channels and `_nodes`, without the braces around them.
void append_json_members(std::string& out, const Event& event, const Schema& schema,
                         const Zone& zone);

}  // namespace stemdb::tools
