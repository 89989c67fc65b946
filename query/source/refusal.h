// Refusing a caller's input.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "stemdb/error.h"

namespace stemdb::query {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(ErrorCode::invalid_argument, fmt::format(format, std::forward<Args>(args)...));
}

/// The form of every syntax error: the text, then what is wrong with it. Long text is cut, between
/// characters.
inline std::string complaint(std::string_view text, std::string_view fault) {
  std::size_t size = text.size() > 80 ? 80 : text.size();
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  return "'" + std::string{text.substr(0, size)} + (size < text.size() ? "...' " : "' ") +
         std::string{fault};
}

[[noreturn]] inline void refuse_text(std::string_view text, std::string_view fault) {
  throw Error(ErrorCode::invalid_argument, complaint(text, fault));
}

}  // namespace stemdb::query
