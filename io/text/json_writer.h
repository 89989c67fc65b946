// Strings and numbers as JSON, TOML and CSV hold them, so that they read back the same.
#pragma once

#include <string>
#include <string_view>

namespace stemdb::io {

/// Escapes every character that a terminal would act on. The result is a TOML string as well.
/// Throws invalid_argument unless the text is UTF-8.
std::string json_string(std::string_view text);

/// Exact, and with a decimal point wherever import would otherwise see an identifier or lose the
/// sign of zero.
std::string json_number(double number);

}  // namespace stemdb::io
