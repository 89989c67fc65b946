#include "io/text/number_cell.h"

#include <algorithm>
#include <string>

#include "io/text/text.h"
#include "stemdb/syntax.h"

namespace stemdb::io {
namespace {

constexpr std::string_view minus_sign = "\u2212";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// The length of the thousands separator at the front of `text`, or 0.
std::size_t separator_at(std::string_view text, char mark) {
  if (text.starts_with(mark == '.' ? ',' : '.') || text.starts_with(' ') ||
      text.starts_with('\'')) {
    return 1;
  }
  return text.starts_with("\u00A0") ? 2 : text.starts_with("\u202F") ? 3 : 0;
}

}  // namespace

bool is_digits(std::string_view text) { return std::all_of(text.begin(), text.end(), is_digit); }

std::optional<double> read_number(std::string_view text, char mark) {
  if (mark == '.') {
    if (const auto number = parse_number(text)) return number;
  }
  std::string clean;
  if (text.starts_with(minus_sign) || text.starts_with('-')) {
    clean = "-";
    text.remove_prefix(text.starts_with('-') ? 1 : minus_sign.size());
  } else if (text.starts_with('+')) {
    clean = "+";
    text.remove_prefix(1);
  }
  const auto take_digits = [&] {
    const auto count = static_cast<std::size_t>(
        std::find_if_not(text.begin(), text.end(), is_digit) - text.begin());
    clean += text.substr(0, count);
    text.remove_prefix(count);
    return count;
  };
  const bool leading_zero = text.starts_with('0');
  const std::size_t first_group = take_digits();
  while (const std::size_t separator = separator_at(text, mark)) {
    text.remove_prefix(separator);
    if (leading_zero || first_group == 0 || first_group > 3 || take_digits() != 3) return {};
  }
  if (text.starts_with(mark)) {
    clean += '.';
    text.remove_prefix(1);
  }
  return parse_number(clean += text);
}

NumberShape shape_of_number(std::string_view text) {
  if (text.empty()) return NumberShape::none;
  if (is_digits(text)) return NumberShape::plain;
  const bool has_sign = text.front() == '-' || text.front() == '+';
  const auto magnitude = text.substr(has_sign ? 1 : 0);
  if (!magnitude.empty() &&
      ((magnitude.front() | 0x20) == 'n' || (magnitude.front() | 0x20) == 'i')) {
    const std::string word = lower_case(magnitude.substr(0, 9));
    return word == "nan" || word == "inf" || word == "infinity" ? NumberShape::not_finite
                                                                : NumberShape::none;
  }
  if (!has_sign && !is_digit(text.front()) && text.front() != '.' &&
      !text.starts_with(minus_sign)) {
    return NumberShape::none;
  }
  const auto with_point = read_number(text, '.');
  const auto with_comma = read_number(text, ',');
  if (with_point && with_comma) {
    return *with_point == *with_comma ? NumberShape::plain : NumberShape::either;
  }
  return with_point ? NumberShape::point : with_comma ? NumberShape::comma : NumberShape::none;
}

}  // namespace stemdb::io
