// Refusing a caller's input, and text above all.
#pragma once

#include <string_view>

#include "query/source/refusal.h"

namespace stemdb::engine {

using query::refuse;

/// Whether it is UTF-8 of at most `limit` bytes.
bool is_text(std::string_view text, std::size_t limit);

/// Refuses text that is not UTF-8 or is longer than `limit`. The message starts "WHAT 'NAME'".
void expect_text(std::string_view text, std::size_t limit, std::string_view what,
                 std::string_view name);

}  // namespace stemdb::engine
