#include "io/text/csv_cell.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/text/number_cell.h"
#include "io/text/printed_list.h"
#include "io/text/text.h"
#include "stemdb/syntax.h"

namespace stemdb::io {
namespace {

// Apostrophes at the front are passed over, so that a label which looks guarded is guarded again.
bool needs_guard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  text = trim(text);
  if (Cell list; read_printed_list(text, list)) return true;
  return text.empty() || std::string_view{"=+-@["}.find(text.front()) != std::string_view::npos ||
         text.find('|') != std::string_view::npos || is_missing_word(text) ||
         shape_of_number(text) != NumberShape::none;
}

}  // namespace

bool is_missing_word(std::string_view text) {
  constexpr std::array<std::string_view, 8> words{"NA",   "N/A",  "n/a", "#N/A",
                                                  "null", "NULL", "\\N", "<NA>"};
  if (text.size() < 2 || text.size() > longest_missing_word) return false;
  const char last = text.back();
  if (last != 'A' && last != 'a' && last != 'l' && last != 'L' && last != 'N' && last != '>')
    return false;
  return std::find(words.begin(), words.end(), text) != words.end();
}

bool is_placeholder(std::string_view text) {
  constexpr auto words = std::to_array<std::string_view>(
      {"unavailable", "unknown", "undefined", "none", "nil", "null", "na", "n/a", "n.a.", "missing",
       "no data", "error", "err", "offline"});
  const bool is_spreadsheet_error =
      text.starts_with('#') && (text.ends_with('!') || text.ends_with('?'));
  return is_spreadsheet_error || text.find_first_not_of("-.?") == std::string_view::npos ||
         (text.size() < 12 && std::ranges::count(words, lower_case(text)) > 0);
}

std::optional<std::string> whole_number_in(std::string_view text) {
  if (text.size() > 2 && text.ends_with(",0") && is_digits(text.substr(0, text.size() - 2)))
    return std::string{text.substr(0, text.size() - 2)};
  const std::size_t point = text.find('.');
  const auto number = point == std::string_view::npos ? std::nullopt : parse_number(text);
  if (!number || *number != std::floor(*number) || std::abs(*number) >= 0x1p53) return {};
  if (text.find_first_not_of('0', point + 1) == std::string_view::npos)
    return std::string{text.substr(0, point)};
  // With an exponent, only as NumPy writes it: a spreadsheet's few digits are rounded.
  if (text.size() < 20 || text.find('e') == std::string_view::npos) return {};
  return std::to_string(static_cast<std::int64_t>(*number));
}

bool is_identifier(std::string_view text) {
  if (text.size() > 15) return is_digits(text.substr(text.front() == '-' ? 1 : 0));
  return text.size() > 1 && text.front() == '0' && is_digits(text);
}

bool is_long_integer(std::string_view text) { return text.size() >= 9 && is_digits(text); }

bool is_identifier_column(std::string_view name) {
  if (name.size() > 2 && name.ends_with("Id")) return true;
  if (name.size() > 2 && name.ends_with("ID") && name[name.size() - 3] >= 'a') return true;
  const std::string lower = lower_case(name);
  const std::string last = lower.substr(lower.find_last_of(" _-.:") + 1);
  return last == "id" || last == "identifier" || last == "mmsi" || last == "imo";
}

bool is_guarded(std::string_view cell) { return cell.starts_with('\'') && needs_guard(cell); }

std::string csv_cell(std::string_view cell) {
  // Semicolons and tabs too, since some spreadsheets would split there and find a formula.
  const bool plain =
      trim(cell).size() == cell.size() && std::none_of(cell.begin(), cell.end(), [](char c) {
        return c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t';
      });
  if (plain) return std::string{cell};
  std::string out = "\"";
  for (const char c : cell) c == '"' ? out += "\"\"" : out += c;
  return out += '"';
}

std::string csv_text(std::string_view text, std::string_view column) {
  const bool safe_digits =
      !text.empty() && is_digits(text) && (is_identifier(text) || is_identifier_column(column));
  return safe_digits || !needs_guard(text) ? csv_cell(text) : csv_cell("'" + std::string{text});
}

bool is_plain_label(std::string_view label, std::string_view separator) {
  return trim(label).size() == label.size() && !needs_guard(label) && !label.starts_with('\'') &&
         label.find_first_of(separator) == std::string_view::npos;
}

}  // namespace stemdb::io
