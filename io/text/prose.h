// Tells prose, which is text, from labels.
#pragma once

#include <string_view>

namespace stemdb::io {

/// `note`, `Comments`, `user_message` and the like.
bool is_prose_column(std::string_view name);

/// Whether it has six words, or three and the end of a sentence, mostly without capitals. Names,
/// addresses and labels between bars do not.
bool reads_as_sentence(std::string_view cell);

}  // namespace stemdb::io
