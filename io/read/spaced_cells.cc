// Cells that spaces set apart, as in a log or a printed table.
#include <algorithm>

#include "io/read/csv_splitter.h"
#include "io/text/cell.h"
#include "io/text/column_names.h"
#include "io/text/prose.h"
#include "io/text/text.h"
#include "stemdb/syntax.h"

namespace stemdb::io {
namespace {

// Quotes and square brackets hold a cell together, if they end it.
std::size_t cell_length(std::string_view text, const CsvStyle& style) {
  const auto is_gap = [&](std::size_t at) {
    return at >= text.size() || text[at] == '\t' ||
           text.substr(at).starts_with(style.wide_gaps ? "  " : " ");
  };
  const char closer = text[0] == '[' ? ']' : text[0] == '"' && style.quotes ? '"' : '\0';
  for (std::size_t at = 1; closer != 0 && at < text.size(); ++at) {
    if (text[at] == closer && is_gap(at + 1)) return at + 1;
    if (text[at] == text[0] && closer == ']' && text[at - 1] == ' ') break;
    if (text[at] == '\\' || text.substr(at).starts_with("\"\"")) ++at;
  }
  std::size_t length = 1;
  while (!is_gap(length)) ++length;
  return length;
}

std::string_view spanning(std::string_view first, std::string_view last) {
  return {first.data(), last.data() + last.size()};
}

// How many cells after the first belong to a time that starts there, of the `spare` that may.
std::size_t rest_of_time(std::span<const std::string_view> cells, std::size_t spare, bool is_named,
                         std::string_view format) {
  for (std::size_t more = std::min<std::size_t>(spare, 5); more > 0; --more) {
    if (shape_of_time(spanning(cells[0], cells[more]), format).date) return more;
  }
  // A spelling that needs --time-format runs up to its clock time.
  if (!is_named || cells[0].size() > 9 || cells[0].find(':') != std::string_view::npos) return 0;
  for (std::size_t clock = 1; clock <= std::min<std::size_t>(spare, 3); ++clock) {
    if (!shape_of_time(cells[clock]).clock) continue;
    std::size_t more = clock;
    // AM, PM or an offset.
    while (more < spare && shape_of_time(spanning(cells[clock], cells[more + 1])).clock) ++more;
    return more;
  }
  return 0;
}

// Before prose, a word such as PM, Z or +12 may be its first.
void expect_needed(std::string_view first, std::string_view previous, std::string_view last) {
  const TimeShape without = shape_of_time(spanning(first, previous));
  if (!without.date || !without.clock) return;
  std::string options;
  const auto offer = [&](const std::string& format, std::string_view text) {
    if (shape_of_time(text, format).date)
      options += (options.empty() ? ": " : " or ") + ("--time-format " + as_argument(format));
  };
  for (const std::string date : {"%F ", "%FT"}) {
    for (const char* clock : {"%T", "%R"}) offer(date + clock, spanning(first, previous));
    for (const char* clock : {"%T %z", "%R %z", "%T UTC", "%T GMT", "%I:%M:%S %p", "%I:%M %p"})
      offer(date + clock, spanning(first, last));
  }
  throw DoubtfulRow(quote(last) +
                    " may be part of the time or of the text after it; give the time's format" +
                    (options.empty() ? " with --time-format" : options));
}

}  // namespace

void split_at_spaces(std::string_view line, const CsvStyle& style,
                     std::vector<std::string_view>& cells) {
  for (line = trim(line); !line.empty() && cells.size() <= column_limit;) {
    cells.push_back(line.substr(0, cell_length(line, style)));
    line = trim(line.substr(cells.back().size()));
  }
  const auto& names = style.header;
  for (std::size_t i = 0; i < names.size() && cells.size() > names.size(); ++i) {
    const bool is_last = i + 1 == names.size();
    if (!is_last && is_clock_name(names[i + 1], names[i]) && time_rank(names[i + 1]) != 1) continue;
    const std::size_t spare = cells.size() - names.size();
    const std::size_t more = is_last && is_prose_column(names[i])
                                 ? spare
                                 : rest_of_time(std::span{cells}.subspan(i), spare,
                                                time_rank(names[i]) > 0, style.time_format);
    if (!is_last && more > 0 && style.time_format.empty() && is_prose_column(names.back()))
      expect_needed(cells[i], cells[i + more - 1], cells[i + more]);
    cells[i] = spanning(cells[i], cells[i + more]);
    cells.erase(cells.begin() + i + 1, cells.begin() + i + 1 + more);
  }
}

}  // namespace stemdb::io
