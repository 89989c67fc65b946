#include "io/text/printed_list.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/text/csv_cell.h"
#include "io/text/number_cell.h"
#include "io/text/text.h"
#include "stemdb/limits.h"
#include "stemdb/syntax.h"

namespace stemdb::io {
namespace {

constexpr std::string_view list_gaps = " \r\n";

void skip_gaps(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(list_gaps), text.size()));
}

// Moves past an item in quotes. Escapes that would need decoding make it fail.
bool take_quoted(std::string_view& text, std::string& item) {
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == text[0]) return text.remove_prefix(i + 1), true;
    if (text[i] == '\\' && text.substr(++i, 1).find_first_of("\\'\"") != 0) return false;
    item += text[i];
  }
  return false;
}

bool has_bare_comma(std::string_view text) {
  for (std::string item; skip_gaps(text), text.starts_with('\'') || text.starts_with('"');) {
    if (!take_quoted(text, item)) return false;
  }
  return text.find(',') != std::string_view::npos;
}

// Of the items without quotes.
struct BareItems {
  std::size_t booleans = 0;
  std::size_t holes = 0;
  std::size_t words = 0;
};

void add_bare(std::string_view item, Cell& cell, BareItems& bare) {
  const std::string lower = lower_case(item);
  if (lower == "null" || lower == "nan" || item == "None" ||
      shape_of_number(item) == NumberShape::not_finite) {
    ++bare.holes;
    return;
  }
  cell.strings.emplace_back(item);
  if (const auto number = parse_number(item); number && !is_identifier(item))
    return cell.numbers.push_back(*number);
  const bool is_boolean = lower == "true" || lower == "false";
  ++(is_boolean ? bare.booleans : bare.words);
  if (is_boolean) cell.numbers.push_back(lower == "true" ? 1 : 0);
}

}  // namespace

bool read_printed_list(std::string_view text, Cell& cell) {
  if (text.starts_with("c(")) text.remove_prefix(1);
  const std::size_t bracket = std::string_view{"[{("}.find(text.substr(0, 1));
  if (text.size() < 2 || bracket > 2 || text.back() != "]})"[bracket] || is_cut_list(text))
    return false;
  if (bracket > 0 && text.find('|') != std::string_view::npos) return false;
  text = text.substr(1, text.size() - 2);
  const bool commas = has_bare_comma(text);
  const auto whole = trim(text);
  cell = {};
  BareItems bare;
  while (skip_gaps(text), !text.empty()) {
    if (cell.strings.size() == limits::dimensions) return false;
    if (text.front() == '\'' || text.front() == '"') {
      if (!take_quoted(text, cell.strings.emplace_back())) return false;
    } else {
      const auto item = text.substr(0, text.find_first_of(commas ? "," : list_gaps));
      if (item.empty() || item.find_first_of(bracket == 0 ? "[]{}" : "[]{}():=") != item.npos)
        return false;
      add_bare(trim(item), cell, bare);
      text.remove_prefix(item.size());
    }
    skip_gaps(text);
    if (commas && !text.empty() && !text.starts_with(',')) return false;
    if (text.starts_with(',')) text.remove_prefix(1);
  }
  const std::size_t count = cell.strings.size();
  const bool numeric = count > 0 && cell.numbers.size() == count;
  if (bracket == 2 && (bare.words > 0 || count < (numeric ? 2 : 1))) return false;
  if (bare.holes > 0 && count == 0) return false;
  if (numeric) cell.numbers.resize(count + bare.holes, NAN);  // No vector takes them.
  // Accountants write (1,234.50) for a loss.
  if (const NumberShape shape = shape_of_number(whole);
      bracket == 2 && (shape == NumberShape::either || shape == NumberShape::point))
    return false;
  if (!commas && bare.words > 0) cell.strings = {std::string{whole}};  // As in [green hay].
  cell.type = !numeric || bare.booleans % count != 0 ? Cell::Type::strings
              : bare.booleans > 0                    ? Cell::Type::booleans
                                                     : Cell::Type::numbers;
  cell.may_be_label = bare.words > 0 || count == 0 || (bracket > 0 && numeric && count == 1);
  if (cell.type == Cell::Type::strings) cell.numbers.clear();
  // Only whole numbers may be a set's labels.
  if (cell.type == Cell::Type::numbers && whole.find_first_of(".eE") != whole.npos)
    cell.strings.clear();
  return true;
}

bool is_cut_list(std::string_view text) {
  const std::size_t start = text.substr(0, 8).find('[');
  if (start == std::string_view::npos || (start > 0 && text[start - 1] != '(')) return false;
  const std::size_t dots = std::min(text.find("..."), text.find("…"));
  if (dots == std::string_view::npos || dots < start) return false;
  const auto before = trim(text.substr(start + 1, dots - start - 1));
  if (before.starts_with('\'')) {
    const bool in_quotes = std::ranges::count(before, '\'') % 2 != 0;
    return in_quotes ? text.ends_with("...") : before.find(']') == std::string_view::npos;
  }
  return before.find_first_not_of("0123456789.eE+-, \r\n[") == std::string_view::npos &&
         before.find_first_of(", ") != std::string_view::npos;
}

std::size_t numbers_between_commas(std::string_view text) {
  if (text.find(',') == std::string_view::npos) return 0;
  std::size_t count = 0;
  bool numbers = true;
  for_each_part(text, ",", [&](std::string_view part) {
    ++count;
    numbers = numbers && parse_number(trim(part)) && !is_identifier(trim(part));
  });
  return numbers ? count : 0;
}

bool has_loose_bars(std::string_view text) {
  if (text.find('|') == std::string_view::npos) return false;
  const auto has = [&](const char* mark) { return text.find(mark) != std::string_view::npos; };
  bool loose = has(", ") || has("\"") || has(" -") || has("://");
  std::set<std::string_view> parts;
  for_each_part(text, "|", [&](std::string_view part) {
    loose = loose || part.empty() || trim(part) != part || !parts.insert(part).second;
  });
  return loose;
}

}  // namespace stemdb::io
