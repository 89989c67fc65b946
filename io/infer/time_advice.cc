#include "io/infer/time_advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "io/text/number_cell.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

std::string advise_unit(std::string_view text, const TimeConventions& conventions) {
  if (!conventions.origin.empty()) return "; give --epoch d, h, m, s, ms, us or ns";
  const double number = read_number(text, text.find(',') == text.npos ? '.' : ',').value_or(0);
  const bool may_be_serial = number > 20'000 && number < 60'000;  // 1954 to 2064.
  return fmt::format(
      "; {}if it counts seconds from some day, give --epoch s --origin YYYY-MM-DD; for shorter "
      "units, ms, us or ns in place of s; if from zero, "
      "--zone simulated",
      may_be_serial ? "if it is a spreadsheet's date, give --epoch d --origin 1899-12-30; " : "");
}

// The first that starts with `date` and reads all the texts, or none.
std::string format_with(std::string_view date, std::span<const std::string> texts) {
  const bool in_brackets = texts.front().starts_with('[');
  for (const std::string_view joint : {"", " ", ", ", ":", "T", "_", "-"}) {
    for (const std::string_view clock :
         {"", "%H:%M", "%H:%M:%S", "%H:%M:%S,%f", "%I:%M %p", "%I:%M:%S %p", "%H", "%H%M", "%H%M%S",
          "%H.%M", "%H.%M.%S", "%H-%M-%S"}) {
      for (const std::string_view tail : {"", " %z", " %Y", " %z %Y", " UTC %Y"}) {
        const bool has_year = date.find_first_of("yY") != date.npos;
        if (tail.ends_with('Y') ? has_year : !tail.empty() && !has_year) continue;
        if (clock.empty() ? !tail.empty() : date == "%Y-%m") continue;
        auto format = fmt::format("{}{}{}{}{}{}", in_brackets ? "[" : "", date, joint, clock, tail,
                                  in_brackets ? "]" : "");
        const auto fits = [&](const std::string& text) { return shape_of_time(text, format).date; };
        if (std::ranges::all_of(texts, fits)) return format;
      }
    }
  }
  return {};
}

}  // namespace

std::string advice_for(AmbiguousTime::Cause cause, std::string_view text,
                       const TimeConventions& conventions) {
  switch (cause) {
    case AmbiguousTime::Cause::date_order:
      return "; give --day-first or --month-first";
    case AmbiguousTime::Cause::epoch_unit:
      return advise_unit(text, conventions);
    case AmbiguousTime::Cause::origin:
      return "; give the day on which the file starts, with --origin YYYY-MM-DD";
    default:
      return "; give --clock-change earlier or --clock-change later, unless the times are in "
             "another zone, which --input-zone names";
  }
}

std::string advise_format(std::span<const std::string> texts) {
  if (texts.empty()) return {};
  std::vector<std::string> formats;
  for (const std::string_view date :
       {"%m/%d/%y", "%d/%m/%y", "%y/%m/%d", "%d.%m.%y", "%y.%m.%d", "%m-%d-%y", "%d-%m-%y",
        "%y-%m-%d", "%d-%b-%y", "%d %b %y", "%d/%b/%Y", "%d%b%Y", "%Y%m%d", "%Y-%m-%d", "%Y:%m:%d",
        "%b %d", "%a %b %d", "%Y-%m", "%m-%d"}) {
    const std::string format = format_with(date, texts);
    // It could take the rest of a longer date for a clock time.
    const bool is_last_resort = date == "%m-%d";
    if (!format.empty() && (formats.empty() || !is_last_resort))
      formats.push_back(as_argument(format));
  }
  if (formats.empty()) return {};
  return fmt::format("; give --time-format {}", fmt::join(formats, " or --time-format "));
}

}  // namespace stemdb::io
