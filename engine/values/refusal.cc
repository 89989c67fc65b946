#include "engine/values/refusal.h"

#include <utf8.h>

namespace stemdb::engine {

bool is_text(std::string_view text, std::size_t limit) {
  return text.size() <= limit && utf8::is_valid(text.begin(), text.end());
}

void expect_text(std::string_view text, std::size_t limit, std::string_view what,
                 std::string_view name) {
  if (text.size() > limit) {
    refuse("{} '{}' has {} bytes; the limit is {}", what, name, text.size(), limit);
  }
  if (!is_text(text, limit)) refuse("{} '{}' is not UTF-8", what, name);
}

}  // namespace stemdb::engine
