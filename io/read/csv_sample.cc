#include "io/read/csv_sample.h"

#include <algorithm>

#include "io/text/cell.h"
#include "io/text/column_names.h"
#include "io/text/csv_cell.h"
#include "io/text/number_cell.h"
#include "io/text/text.h"
#include "stemdb/syntax.h"

namespace stemdb::io {
namespace {

// For a file in which no other delimiter leaves a time whole. The best gives `other_rows` one
// width.
bool is_spaced(const Head& head, std::size_t skipped, std::size_t other_rows, bool has_columns) {
  const Sample spaced{head, skipped, {' '}};
  if (spaced.even_rows == 0) return false;
  const std::size_t rows = spaced.records.size();
  const Record& first = spaced.records.front();
  const Record& last = spaced.records.back();
  // As in a web server's log, where every row may have a comma too.
  if (spaced.even_rows == rows && first.has_clock && !first.quoted[0] &&
      std::ranges::count(first.quoted, true) > 0)
    return true;
  const auto is_one_time = [&](const Record& record) {
    const auto line = trim(without_ending(head.lines[record.first_line - 1]));
    return record.cells.size() > 1 && shape_of_time(line).date;
  };
  const bool is_one_column = (first.cells.size() == 1 && first.names_time > 0) ||
                             std::ranges::any_of(spaced.records, is_one_time);
  if (is_one_column || other_rows >= rows) return false;
  if (spaced.even_rows == rows && (last.numbers > 0 || last.has_clock)) return true;
  return other_rows * 2 <= rows && (has_columns || spaced.timed_rows > 0);
}

}  // namespace

bool holds_time(std::string_view cell) {
  return shape_of_time(cell).date || is_long_integer(cell.substr(0, cell.find('.')));
}

bool is_blank_row(std::span<const std::string_view> cells) {
  return std::all_of(cells.begin(), cells.end(), [](std::string_view cell) {
    return cell.find_first_not_of("-=+_| \t\x1A") == std::string_view::npos;
  });
}

bool has_clock_time(std::string_view cell) {
  for (auto at = cell.find(':', 1); at != cell.npos && at + 2 < cell.size();
       at = cell.find(':', at + 1)) {
    if (is_digits(cell.substr(at - 1, 1)) && is_digits(cell.substr(at + 1, 2)))
      return !zone_in_name(cell.substr(0, at));
  }
  return false;
}

Sample::Sample(const Head& head, std::size_t skipped, const CsvStyle& style) {
  const auto& lines = head.lines;
  CsvSplitter splitter{style};
  for (std::size_t start = skipped, i = skipped; i < lines.size(); ++i) {
    try {
      if (!splitter.add(lines[i])) {
        if (i + 1 < lines.size() && !head.has_a_row_a_line) continue;
        splitter.finish();
      }
      if (!is_blank_row(splitter.cells())) add(start + 1, i + 1, splitter);
    } catch (const BadRow& bad) {
      if (fault.empty()) fault = bad.what(), fault_line = start + 1;
    }
    start = i + 1;
  }
}

void Sample::add(std::uint64_t first, std::uint64_t last, CsvSplitter& splitter) {
  const auto& cells = splitter.cells();
  Record& record = records.emplace_back(Record{first, last, {cells.begin(), cells.end()}});
  for (const auto cell : cells) {
    const bool number = shape_of_number(cell) != NumberShape::none;
    record.quoted.push_back(splitter.is_quoted(record.quoted.size()));
    record.filled += cell.empty() ? 0 : 1;
    record.numbers += number ? 1 : 0;
    record.has_time |= holds_time(cell);
    record.has_clock |= has_clock_time(cell);
    record.names_time = std::max(record.names_time, time_rank(cell));
  }
  // Above plain times, it is part of a name.
  if (record.has_time && records.size() > 1) records[records.size() - 2].has_clock = false;
  most_filled = std::max(most_filled, record.filled);
  if (cells.size() < 2) return;
  timed_rows += record.has_time ? 1 : 0;
  even_rows = std::max(even_rows, ++rows_by_width[cells.size()]);
}

// The right delimiter leaves times whole, and rows of one width. Times and text have spaces of
// their own, so those come last.
CsvStyle find_style(const Head& head, std::size_t skipped, bool has_columns) {
  CsvStyle best;
  std::pair<std::size_t, std::size_t> best_priority;
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    for (const bool quotes : {true, false}) {
      const Sample sample{head, skipped, {delimiter, quotes}};
      const std::pair priority{sample.timed_rows, sample.even_rows};
      if (priority > best_priority && (quotes || sample.even_rows == sample.records.size()))
        best = {delimiter, quotes}, best_priority = priority;
      // Many programs write tabs between cells, and quote nothing.
      const bool quotes_header = !sample.records.empty() && sample.records[0].quoted[0];
      if (delimiter != '\t' || sample.fault.empty() || quotes_header || head.has_a_row_a_line)
        break;
    }
  }
  const bool spaces =
      best_priority.first == 0 && is_spaced(head, skipped, best_priority.second, has_columns);
  return spaces ? CsvStyle{' '} : best;
}

// With no header, a live input's first rows may be bad ones, which do not show the delimiter.
Head read_head(LineReader& lines, std::size_t skipped, std::size_t given_columns) {
  constexpr std::size_t most_bad_rows = 3;
  const bool is_live = lines.input().is_live();
  Head head{lines.head(skipped + 1), is_live};
  if (!is_live || given_columns < 2) return head;
  for (std::size_t bad = 1; bad <= most_bad_rows; ++bad) {
    if (Sample{head, skipped, find_style(head, skipped, true)}.even_rows > 0) break;
    head.lines = lines.head(skipped + bad + 1);
  }
  return head;
}

}  // namespace stemdb::io
