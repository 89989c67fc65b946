// Cuts text apart, and makes it safe to show.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "stemdb/error.h"

namespace stemdb::io {

/// Writes control characters, direction overrides and bytes that are not UTF-8 as escapes.
std::string printable(std::string_view text);

/// Whether a terminal would act on the character instead of showing it.
bool is_control(char32_t character);

/// At most `bytes` of the text, cut between characters, with "..." if any is left out.
std::string shorten(std::string_view text, std::size_t bytes);

/// For messages: shortened, printable and in single quotes.
std::string quote(std::string_view text);

/// The text as one word of a shell command, for a message that names an option.
std::string as_argument(std::string_view text);
/// Such as "--kind 'Tag No=number'".
std::string kind_option(std::string_view column, std::string_view kind);

inline constexpr const char* not_utf8 =
    "this is not UTF-8 text; name its encoding, such as --encoding windows-1252";

[[noreturn]] inline void refuse(const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, cause);
}

/// Such as "1 event" and "45,634 events".
std::string counted(std::uint64_t count, std::string_view noun);

std::string lower_case(std::string_view text);

/// Removes spaces, tabs and no-break spaces from both ends.
inline std::string_view trim(std::string_view text) {
  while (!text.empty()) {
    if (text.front() == ' ' || text.front() == '\t') {
      text.remove_prefix(1);
    } else if (text.back() == ' ' || text.back() == '\t') {
      text.remove_suffix(1);
    } else if (text.front() == '\xC2' && text.starts_with("\u00A0")) {
      text.remove_prefix(2);
    } else if (text.back() == '\xA0' && text.ends_with("\u00A0")) {
      text.remove_suffix(2);
    } else {
      break;
    }
  }
  return text;
}

/// Empty text is one empty part.
template <typename Visit>
void for_each_part(std::string_view text, std::string_view separator, const Visit& visit) {
  for (std::size_t at = 0; at <= text.size();) {
    const auto part = text.substr(at, text.find(separator, at) - at);
    visit(part);
    at += part.size() + separator.size();
  }
}

}  // namespace stemdb::io
