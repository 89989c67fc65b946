// Seconds from zero as text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "stemdb/time.h"

namespace stemdb::syntax {

std::string format_simulated(Time time);
/// `unit_digits` is as TimeConventions::epoch_digits. Throws invalid_argument.
Time parse_simulated(std::string_view text, std::optional<int> unit_digits);

}  // namespace stemdb::syntax
