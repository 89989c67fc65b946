// Seconds from zero as text.
#pragma once

#include <string>
#include <string_view>

#include "stemdb/syntax.h"

namespace stemdb::syntax {

std::string format_simulated(Time time);
/// Throws invalid_argument.
Time parse_simulated(std::string_view text, const TimeConventions& conventions);

}  // namespace stemdb::syntax
