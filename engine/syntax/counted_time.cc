#include "engine/syntax/counted_time.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "query/source/refusal.h"

namespace stemdb::syntax {
namespace {

// A double cannot hold nanoseconds since 1970, so a number is kept as its digits.
struct Digits {
  std::string all;
  int before_point = 0;
};

std::optional<Digits> digits_of(std::string_view number) {
  const auto mantissa = number.substr(0, number.find_first_of("eE"));
  const auto whole = mantissa.substr(0, mantissa.find_first_of(".,"));
  Digits digits{std::string{whole}, static_cast<int>(whole.size())};
  digits.all += mantissa.substr(std::min(whole.size() + 1, mantissa.size()));
  if (whole.empty() || digits.all.find_first_not_of("0123456789") != std::string::npos) return {};
  if (mantissa.size() == number.size()) return digits;
  const auto exponent = parse_number(number.substr(mantissa.size() + 1));
  if (!exponent || std::abs(*exponent) > 30 || *exponent != std::floor(*exponent)) return {};
  digits.before_point += static_cast<int>(*exponent);
  return digits;
}

// A fraction of a day seldom ends, so it is written rounded: 0.33333 stands for 08:00:00.
Duration of_long_units(double count, int decimals, double unit_seconds) {
  const double seconds = count * unit_seconds;
  const double rounding = 0.5 * unit_seconds * std::pow(10, -decimals);
  const bool whole = rounding < 0.5 && std::abs(seconds - std::round(seconds)) <= rounding;
  return std::chrono::milliseconds{std::llround(1000 * (whole ? std::round(seconds) : seconds))};
}

}  // namespace

std::optional<Duration> scan_count(std::string_view text, const TimeConventions& conventions) {
  const int sign = text.starts_with('-') ? -1 : 1;
  auto digits = digits_of(text.substr(sign < 0 ? 1 : 0));
  if (!digits) return {};
  const int decimals = static_cast<int>(digits->all.size()) - digits->before_point;
  const double size = parse_number(digits->all).value_or(HUGE_VAL) / std::pow(10, decimals);

  auto unit_digits = conventions.epoch_digits;
  const bool may_detect = !unit_digits && sign > 0 && conventions.origin.empty();
  for (int each = 0; may_detect && each <= 9; each += 3) {
    const double seconds = size / std::pow(10, each);
    if (seconds < 3e8 || seconds >= 4.2e9) continue;
    if (decimals + each < 0) query::refuse_text(text, "is rounded, and has lost its seconds");
    unit_digits = each;
  }
  if (!unit_digits) {
    throw AmbiguousTime(AmbiguousTime::Cause::epoch_unit,
                        query::complaint(text, "is a number, and its unit of time is not clear"));
  }
  const auto unit = static_cast<double>(conventions.epoch_unit.count());
  if (!(size * unit / std::pow(10, *unit_digits) < 1e12))
    query::refuse_text(text, "is outside the years 1 to 9999");
  if (unit != 1) return sign * of_long_units(size, decimals, unit);

  std::string& kept = digits->all;
  kept.resize(static_cast<std::size_t>(std::max(digits->before_point + 6 - *unit_digits, 0)), '0');
  std::int64_t micros = 0;
  std::from_chars(kept.data(), kept.data() + kept.size(), micros);
  return Duration{sign * micros};
}

}  // namespace stemdb::syntax
