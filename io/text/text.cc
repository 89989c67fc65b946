#include "io/text/text.h"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>

namespace stemdb::io {

bool is_control(char32_t character) {
  return character < 0x20 || (character >= 0x7F && character <= 0x9F) ||
         (character >= 0x2028 && character <= 0x202E) ||
         (character >= 0x2066 && character <= 0x2069);
}

std::string printable(std::string_view text) {
  std::string result;
  const char* at = text.data();
  const char* const end = at + text.size();
  while (at != end) {
    const char* const valid_end = utf8::find_invalid(at, end);
    while (at != valid_end) {
      const char* const start = at;
      const std::uint32_t character = utf8::unchecked::next(at);
      if (!is_control(character)) {
        result.append(start, at);
      } else if (character == '\n' || character == '\r' || character == '\t') {
        result += character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t";
      } else {
        result += fmt::format("\\u{:04x}", character);
      }
    }
    if (at != end) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(*at++));
  }
  return result;
}

std::string shorten(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string{text};
  while (bytes > 0 && (text[bytes] & 0xC0) == 0x80) --bytes;
  return std::string{text.substr(0, bytes)} + "...";
}

std::string quote(std::string_view text) { return "'" + printable(shorten(text, 80)) + "'"; }

std::string as_argument(std::string_view text) {
  const auto is_safe = [](char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '+' && c <= ':') || c == '_' ||
           c == '=';
  };
  if (!text.empty() && std::ranges::all_of(text, is_safe)) return std::string{text};
  std::string word = "'";
  for (const char c : text) c == '\'' ? word += "'\\''" : word += c;
  return word += '\'';
}

std::string kind_option(std::string_view column, std::string_view kind) {
  return "--kind " + as_argument(fmt::format("{}={}", column, kind));
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string lower_case(std::string_view text) {
  std::string result{text};
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

}  // namespace stemdb::io
