// Refusing a caller's input.
#pragma once

#include <fmt/core.h>

#include <string_view>

#include "stemdb/error.h"

namespace stemdb::engine {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(ErrorCode::invalid_argument, fmt::format(format, std::forward<Args>(args)...));
}

/// Whether it is UTF-8 of at most `limit` bytes.
bool is_text(std::string_view text, std::size_t limit);

/// Refuses text that is not UTF-8 or is longer than `limit`. The message starts "WHAT 'NAME'".
void expect_text(std::string_view text, std::size_t limit, std::string_view what,
                 std::string_view name);

}  // namespace stemdb::engine
