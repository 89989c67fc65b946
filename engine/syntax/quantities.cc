// Numbers, and numbers with a unit of time, length or size.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "query/source/refusal.h"
#include "query/source/zone.h"
#include "stemdb/syntax.h"

namespace stemdb {
namespace {

struct Unit {
  std::string_view name;
  double size;
};

constexpr double day_micros = query::micros_per_day;
constexpr std::array<Unit, 10> time_units{{{"d", day_micros},
                                           {"h", 3600e6},
                                           {"m", 60e6},
                                           {"s", 1e6},
                                           {"ms", 1e3},
                                           {"us", 1},
                                           {"min", 60e6},
                                           {"w", 7 * day_micros},
                                           {"mo", 30 * day_micros},
                                           {"y", 365 * day_micros}}};
constexpr std::array<Unit, 5> length_units{
    {{"", 1}, {"m", 1}, {"km", 1000}, {"mi", 1609.344}, {"nmi", 1852}}};
constexpr std::array<Unit, 11> size_units{{{"", 1},
                                           {"B", 1},
                                           {"kB", 1e3},
                                           {"KB", 1e3},
                                           {"MB", 1e6},
                                           {"GB", 1e9},
                                           {"TB", 1e12},
                                           {"KiB", 0x1p10},
                                           {"MiB", 0x1p20},
                                           {"GiB", 0x1p30},
                                           {"TiB", 0x1p40}}};

// Removes one number and its unit from the front of `text`.
template <std::size_t N>
std::optional<long double> take_quantity(std::string_view& text, const std::array<Unit, N>& units) {
  constexpr std::string_view digits = "0123456789.";
  const auto unit_at = std::min(text.find_first_not_of(digits), text.size());
  const auto end = std::min(text.find_first_of(digits, unit_at), text.size());
  const auto amount = parse_number(text.substr(0, unit_at));
  const auto name = text.substr(unit_at, end - unit_at);
  text.remove_prefix(end);
  for (const Unit& unit : units) {
    if (amount && unit.name == name) return static_cast<long double>(*amount) * unit.size;
  }
  return {};
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc{} || result.ptr != end || !std::isfinite(value)) return {};
  return value;
}

Duration parse_duration(std::string_view text) {
  if (text == "0") return {};
  long double total = 0;
  std::string_view rest = text;
  do {
    const auto part = take_quantity(rest, time_units);
    if (!part) query::refuse_text(text, "is not a duration such as 30s, 5m, 2h, 7d, 1mo or 1y");
    total += *part;
  } while (!rest.empty());
  if (total > 10'000 * 366 * day_micros) query::refuse_text(text, "is longer than 10,000 years");
  return Duration{std::llround(total)};
}

std::string format_duration(Duration duration) {
  const Unit& unit = *std::find_if(time_units.begin(), time_units.end(), [&](const Unit& each) {
    return duration.count() % static_cast<std::int64_t>(each.size) == 0;
  });
  return std::to_string(duration.count() / static_cast<std::int64_t>(unit.size)) +
         std::string{unit.name};
}

CalendarPeriod parse_calendar_period(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> names{{{"second", "1s"},
                                                                                {"minute", "1m"},
                                                                                {"hour", "1h"},
                                                                                {"day", "1d"},
                                                                                {"week", "1w"},
                                                                                {"month", "1mo"},
                                                                                {"quarter", "3mo"},
                                                                                {"year", "1y"}}};
  constexpr std::array<Unit, 2> month_units{{{"mo", 1}, {"y", 12}}};
  for (const auto& [name, length] : names) {
    if (text == name) return parse_calendar_period(length);
  }
  if (text.empty() || text.front() < '0' || text.front() > '9')
    query::refuse_text(text, "is not a period such as hour, day, week, month, year or 15m");
  const Duration length = parse_duration(text);
  if (text.find("mo") == std::string_view::npos && text.find('y') == std::string_view::npos)
    return {length};
  std::string_view rest = text;
  const auto months = take_quantity(rest, month_units);
  if (!months || !rest.empty() || *months != std::floor(*months))
    query::refuse_text(text, "is not a whole number of months");
  return {.months = static_cast<int>(*months)};
}

std::uint64_t parse_size(std::string_view text) {
  std::string_view rest = text;
  const auto bytes = take_quantity(rest, size_units);
  if (!bytes || !rest.empty() || *bytes > 1e18)
    query::refuse_text(text, "is not a size such as 500MB or 2GiB");
  return std::llround(*bytes);
}

double parse_distance(std::string_view text) {
  if (const auto plain = parse_number(text); plain && *plain >= 0) return *plain;
  std::string_view rest = text;
  const auto metres = take_quantity(rest, length_units);
  if (!metres || !rest.empty()) query::refuse_text(text, "is not a distance such as 250m or 2km");
  return static_cast<double>(*metres);
}

}  // namespace stemdb
