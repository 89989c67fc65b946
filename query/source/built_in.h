// The channels that no schema declares.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace stemdb::query {

/// In the order in which their terms are summed, before those of stored channels.
inline constexpr std::array<std::string_view, 5> built_in_names{"time", "time_of_day", "_weekday",
                                                                "_duration", "_id"};

inline bool is_built_in(std::string_view name) {
  return std::ranges::count(built_in_names, name) != 0;
}
/// Those that fields can learn from, and whose similarity falls with a distance in time.
inline bool is_timed(std::string_view name) { return name == "time" || name == "time_of_day"; }

/// The labels of `_weekday`.
inline constexpr std::array<std::string_view, 7> weekday_names{"mon", "tue", "wed", "thu",
                                                               "fri", "sat", "sun"};

}  // namespace stemdb::query
