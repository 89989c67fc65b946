// Tells prose, which is text, from labels.
#pragma once

#include <string_view>

namespace stemdb::io {

/// `note`, `Comments`, `user_message` and the like.
bool is_prose_column(std::string_view name);

/// By its length, capitals and ending: see docs/import.md. Names, addresses and labels between bars
/// do not.
bool reads_as_sentence(std::string_view cell);

}  // namespace stemdb::io
