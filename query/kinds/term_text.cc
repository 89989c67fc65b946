// The pieces that terms are written in.
#include <cmath>

#include "query/kinds/kind.h"
#include "query/source/refusal.h"
#include "stemdb/syntax.h"

namespace stemdb::query {

std::vector<std::string_view> parts_of(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; at <= text.size();) {
    auto part = text.substr(at, text.find(',', at) - at);
    at += part.size() + 1;
    while (part.starts_with(' ')) part.remove_prefix(1);
    while (part.ends_with(' ')) part.remove_suffix(1);
    parts.push_back(part);
  }
  return parts;
}

double number_in(std::string_view text) {
  const auto number = parse_number(text);
  if (!number) refuse_text(text, "is not a finite number");
  return *number;
}

std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  for (const auto part : parts_of(text)) numbers.push_back(number_in(part));
  return numbers;
}

Range range_in(std::string_view text, double (*read)(std::string_view)) {
  const auto dots = text.find("..");
  if (dots == std::string_view::npos) return {read(text), read(text)};
  return {dots == 0 ? -HUGE_VAL : read(text.substr(0, dots)),
          dots + 2 == text.size() ? HUGE_VAL : read(text.substr(dots + 2))};
}

LabelTerm label_in(std::string_view text) {
  // One backslash more than the label has stands before a star.
  if (text.size() > 1 && text.back() == '*' && text.find_first_not_of('\\') == text.size() - 1) {
    text.remove_prefix(1);
  }
  return {{std::string{text}}};
}

}  // namespace stemdb::query
