// The options that would make a time readable, as the end of a message.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "stemdb/syntax.h"

namespace stemdb::io {

std::string advice_for(AmbiguousTime::Cause cause, std::string_view text,
                       const TimeConventions& conventions);

/// Names each usual format that reads all the texts. Empty if there is none.
std::string advise_format(std::span<const std::string> texts);

}  // namespace stemdb::io
