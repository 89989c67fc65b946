#include "engine/syntax/simulated_time.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/syntax/written_time.h"
#include "query/source/refusal.h"

namespace stemdb::syntax {
namespace {

// A comma before three digits may as well set thousands apart.
std::optional<double> number_with_either_mark(std::string_view text) {
  std::string number{text};
  const std::size_t comma = number.find(',');
  if (comma != std::string::npos && number.size() - comma != 4) number[comma] = '.';
  return parse_number(number);
}

}  // namespace

std::string format_simulated(Time time) {
  const std::int64_t micros = time.time_since_epoch().count();
  std::string text = fmt::format("{}{}.{:06}", micros < 0 ? "-" : "", std::abs(micros) / 1'000'000,
                                 std::abs(micros) % 1'000'000);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

Time parse_simulated(std::string_view text, const TimeConventions& conventions) {
  Time time;
  if (const auto number = number_with_either_mark(text)) {
    time = from_seconds(*number * static_cast<double>(conventions.epoch_unit.count()) /
                        std::pow(10, conventions.epoch_digits.value_or(0)));
  } else if (const auto written = conventions.format.empty() ? scan_elapsed(text)
                                                             : scan_time(text, conventions.format);
             written && !written->shape.date && !written->shape.offset) {
    time = Time{written->clock};
  } else {
    try {
      time = Time{parse_duration(text)};
    } catch (const Error&) {
      query::refuse_text(
          text,
          "is not seconds from zero, such as 90.5 or 1d12h, and the store's time is simulated");
    }
  }
  if (time < earliest_time || time > latest_time) query::refuse_text(text, "is too far from zero");
  return time;
}

}  // namespace stemdb::syntax
