// Times that are written as a count of some unit.
#pragma once

#include <optional>
#include <string_view>

#include "stemdb/syntax.h"

namespace stemdb::syntax {

/// How long after its origin. Empty unless the text is a number. Throws AmbiguousTime if the unit
/// is not clear, and invalid_argument.
std::optional<Duration> scan_count(std::string_view text, const TimeConventions& conventions);

}  // namespace stemdb::syntax
