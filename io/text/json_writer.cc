// Strings and numbers as JSON, TOML and CSV hold them.
#include <fmt/compile.h>
#include <utf8.h>

#include <cmath>

#include "io/text/json.h"
#include "io/text/text.h"

namespace stemdb::io {

std::string json_string(std::string_view text) try {
  std::string out = "\"";
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    if (*at >= ' ' && *at <= '~') {
      if (*at == '"' || *at == '\\') out += '\\';
      out += *at++;
      continue;
    }
    const char* const start = at;
    const std::uint32_t character = utf8::next(at, end);
    if (character == '\n') {
      out += "\\n";
    } else if (is_control(character)) {
      out += fmt::format("\\u{:04x}", character);
    } else {
      out.append(start, at);
    }
  }
  return out += '"';
} catch (const utf8::exception& error) {
  refuse(error.what());
}

std::string json_number(double number) {
  std::string out = fmt::format(FMT_COMPILE("{}"), number);
  const bool needs_point = std::abs(number) >= 1e8 || (number == 0 && std::signbit(number));
  if (needs_point && out.find_first_of(".e") == std::string::npos) out += ".0";
  return out;
}

}  // namespace stemdb::io
