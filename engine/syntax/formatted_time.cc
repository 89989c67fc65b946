// Reads a time by a format, with Abseil. That fills in or passes over whatever a format leaves
// open, so only formats that leave nothing to it are accepted, and it is never given a zone.
#include <absl/time/time.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <vector>

#include "engine/syntax/counted_time.h"
#include "engine/syntax/written_time.h"
#include "query/source/refusal.h"

namespace stemdb::syntax {
namespace {

struct Specifier {
  std::string_view name;
  std::string_view for_abseil;
  std::string_view gives;  // Of "YmdHMS", and I and p for a 12-hour clock, and z for an offset.
};

// Abseil's own %Y takes any number of digits, and its %S no fraction.
constexpr auto specifiers = std::to_array<Specifier>(
    {{"Y", "%E4Y", "Y"},         {"y", "%y", "Y"},         {"m", "%m", "m"},
     {"b", "%b", "m"},           {"B", "%B", "m"},         {"d", "%d", "d"},
     {"e", " %d", "d"},          {"a", "%a", ""},          {"A", "%A", ""},
     {"H", "%H", "H"},           {"I", "%I", "HI"},        {"p", "%p", "p"},
     {"M", "%M", "M"},           {"S.%f", "%E*S", "S"},    {"S", "%E*S", "S"},
     {"E*S", "%E*S", "S"},       {"E4Y", "%E4Y", "Y"},     {"f", "%E*f", "f"},
     {"z", "%E*z", "z"},         {":z", "%E*z", "z"},      {"Ez", "%E*z", "z"},
     {"F", "%E4Y-%m-%d", "Ymd"}, {"D", "%m/%d/%y", "Ymd"}, {"T", "%H:%M:%E*S", "HMS"},
     {"R", "%H:%M", "HM"},       {"j", "%j", "mdj"},       {"%", "%%", ""}});

struct TimePattern {
  explicit TimePattern(std::string_view format) {
    std::size_t numbers_end = std::string::npos;
    for (std::string_view rest = format; !rest.empty();) {
      const bool is_literal = rest.front() != '%';
      if (is_literal) for_abseil += rest.front();
      rest.remove_prefix(rest.starts_with("%-") ? 2 : 1);
      if (is_literal) continue;
      const auto* found = std::ranges::find_if(
          specifiers, [&](const Specifier& each) { return rest.starts_with(each.name); });
      if (found == specifiers.end()) {
        query::refuse_text(format, fmt::format("has %{}, which is none of %Y %y %m %b %B %d %e %j "
                                               "%a %A %H %I %p %M %S %f %s %z %F %D %T %R and %%",
                                               rest.substr(0, 1)));
      }
      if (fields.find_first_of(found->gives) != std::string::npos)
        query::refuse_text(format, "gives a part twice; %m is the month, and %M the minute");
      for_abseil += found->for_abseil;
      if (std::string_view{"YymdHIMS"}.find(found->name[0]) != std::string_view::npos) {
        if (for_abseil.size() - found->for_abseil.size() != numbers_end) numbers.emplace_back();
        numbers.back() += found->gives == "S" ? "%S" : found->for_abseil;
        numbers_end = for_abseil.size();
      }
      fields += found->gives;
      rest.remove_prefix(found->name.size());
    }
    std::string parts;
    std::ranges::copy_if(all_parts, std::back_inserter(parts), [&](char c) { return has(c); });
    if (parts.empty() || all_parts.find(parts) == std::string_view::npos || parts == "m" ||
        parts[0] == 'd' || parts[0] == 'f')
      query::refuse_text(format, "leaves out a part of the date or of the clock time");
    if (has('j') && (has('z') || !has('Y')))
      query::refuse_text(format, "has %j, which takes a year and no offset");
    if (has('I') != has('p')) query::refuse_text(format, "needs both %I and %p, or neither");
    if (has('z') && parts[0] == 'm') query::refuse_text(format, "has an offset, but no year");
  }

  [[nodiscard]] bool has(char field) const { return fields.find(field) != std::string::npos; }

  static constexpr std::string_view all_parts = "YmdHMSf";
  std::string for_abseil;
  std::string fields;
  std::vector<std::string> numbers;  // Each run of numbers with nothing between them.
};

std::optional<absl::Time> parse_as_utc(const std::string& format, const std::string& text) {
  absl::Time time;
  const bool parsed = absl::ParseTime(format, text, &time, nullptr);
  const bool finite = time != absl::InfiniteFuture() && time != absl::InfinitePast();
  return parsed && finite ? std::optional{time} : std::nullopt;
}

bool spells_utc(std::string_view format) {
  const std::size_t at = std::min(format.find("UTC"), format.find("GMT"));
  return format.ends_with('Z') ||
         (at != format.npos && format.substr(at + 3, 1).find_first_of("+-") != 0);
}

// Abseil would move it to the next minute.
bool has_second_60(std::string format, const std::string& text) {
  const std::size_t at = format.find("%E*S");
  if (at == std::string::npos || text.find("60") == std::string::npos) return false;
  return parse_as_utc(std::string{format}.replace(at, 4, "60"), text) ||
         parse_as_utc(format.replace(at, 4, "60.%E*f"), text);
}

// Abseil checks the day of the year, and then passes over it.
std::optional<absl::Time> with_day_of_year(absl::Time first_day, const std::string& text,
                                           const std::string& format) {
  std::tm parts{};
  if (strptime(text.c_str(), format.substr(0, format.find("%j") + 2).c_str(), &parts) == nullptr)
    return {};
  const absl::Time time = first_day + absl::Hours(24 * parts.tm_yday);
  const auto year = [](absl::Time each) { return absl::ToCivilYear(each, absl::UTCTimeZone()); };
  return year(time) == year(first_day) ? std::optional{time} : std::nullopt;
}

WrittenTime with_instant(WrittenTime written, absl::Time time) {
  const absl::CivilDay day =
      written.shape.date ? absl::ToCivilDay(time, absl::UTCTimeZone()) : absl::CivilDay{};
  written.year = static_cast<int>(day.year());
  written.month = day.month();
  written.day = day.day();
  written.clock =
      Duration{absl::ToInt64Microseconds(time - absl::FromCivil(day, absl::UTCTimeZone()))};
  return written;
}

// Seconds since 1970 between two literals. Abseil's %s would drop their fraction.
std::optional<WrittenTime> scan_seconds(std::string_view text, std::string_view format) {
  const std::string_view before = format.substr(0, format.find("%s"));
  std::string_view after = format.substr(before.size() + 2);
  if (after.starts_with(".%f")) after.remove_prefix(3);
  if (before.find('%') != before.npos || after.find('%') != after.npos)
    query::refuse_text(format, "has other parts beside %s");
  if (!text.starts_with(before) || !text.substr(before.size()).ends_with(after)) return {};
  text = text.substr(before.size(), text.size() - before.size() - after.size());
  // Otherwise any count would pass for a time.
  const std::size_t digits = text.substr(0, text.find('.')).size();
  if (digits < 9 || digits > 11 || text.find_first_not_of("0123456789.") != text.npos) return {};
  const auto count = scan_count(text, {.epoch_digits = 0});
  if (!count) return {};
  return with_instant({.shape = {.date = true, .clock = true, .offset = true}},
                      absl::FromUnixMicros(count->count()));
}

}  // namespace

std::optional<WrittenTime> scan_time(std::string_view text, std::string_view format) {
  if (format.empty()) return scan_time(text);
  if (format.find("%s") != format.npos) return scan_seconds(text, format);
  TimePattern pattern{format};
  WrittenTime written{.shape = {.date = pattern.has('Y') || pattern.has('m'),
                                .clock = pattern.fields.find_first_of("HMS") != std::string::npos,
                                .offset = pattern.has('z') || spells_utc(format)}};
  written.lacks_year = written.shape.date && !pattern.has('Y');
  // A leap year stands in, since 1970 had no 29 February.
  if (written.lacks_year) pattern.for_abseil.insert(0, "%E4Y ");
  std::string input = (written.lacks_year ? "2000 " : "") + std::string{text};
  // Some phones write a narrow space before AM and PM.
  if (const auto at = input.find("\u202F"); at != std::string::npos) input.replace(at, 3, " ");
  const auto time = parse_as_utc(pattern.for_abseil, input);
  if (!time || input.find('\0') != std::string::npos || has_second_60(pattern.for_abseil, input))
    return {};
  // Abseil takes one digit for two, so that %H%M would read 130 as 13:00.
  const auto lacks_digits = [&](const std::string& run) {
    return std::ranges::count(run, '%') > 1 &&
           input.find(absl::FormatTime(run, *time, absl::UTCTimeZone())) == std::string::npos;
  };
  if (!pattern.has('z') && std::ranges::any_of(pattern.numbers, lacks_digits)) return {};
  if (!pattern.has('j')) return with_instant(written, *time);
  const auto dated = with_day_of_year(*time, input, std::string{format});
  return dated ? std::optional{with_instant(written, *dated)} : std::nullopt;
}

}  // namespace stemdb::syntax
