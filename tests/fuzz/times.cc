// Reads the input as each kind of time. What is accepted must survive being written and read again.
#include <algorithm>
#include <array>

#include "stemdb/syntax.h"

using namespace stemdb;

namespace {

template <class Parse>
auto unless_refused(const Parse& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_argument) throw;
    return std::nullopt;
  }
}

void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const std::array zones{Zone{}, Zone{"Europe/Prague"}, Zone{"America/St_Johns"}};
  const std::string_view text{data, size};
  const Zone& zone = zones.at(size % zones.size());
  const TimeConventions conventions{.date_order = static_cast<DateOrder>(size / 3 % 3)};

  shape_of_time(text);
  if (const auto time = unless_refused([&] { return zone.parse_time(text, conventions); })) {
    require(earliest_time <= *time && *time <= latest_time);
    require(zone.parse_time(zone.format(*time)) == *time);
  }
  // The text as a format, after a line break, and as a count or a clock time from an origin.
  const std::size_t cut = std::min(text.find('\n'), size);
  const TimeConventions stated{.epoch_digits = 0,
                               .epoch_unit = std::chrono::seconds{size % 2 == 0 ? 1 : 86'400},
                               .format = std::string{text.substr(std::min(cut + 1, size))},
                               .origin = "1899-12-30",
                               .after = Time{}};
  if (const auto time =
          unless_refused([&] { return zone.parse_time(text.substr(0, cut), stated); }))
    require(earliest_time <= *time && *time <= latest_time);
  if (const auto span = unless_refused([&] { return zone.parse_interval(text, Time{}); })) {
    require(span->from <= span->to);
  }
  if (const auto clock = unless_refused([&] { return parse_clock(text); })) {
    require(Duration{} <= *clock && *clock <= std::chrono::hours{24});
  }
  if (const auto duration = unless_refused([&] { return parse_duration(text); })) {
    require(*duration > std::chrono::years{100} ||
            parse_duration(format_duration(*duration)) == *duration);
  }
  return 0;
}
