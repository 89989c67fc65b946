#include "io/read/csv_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/read/csv_sample.h"
#include "io/text/column_names.h"
#include "io/text/csv_cell.h"
#include "io/text/number_cell.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

// The first row that is about as full as any, or that names the time, unless a fuller one comes
// before the data. Whatever is above it is a title.
const Record* find_header(const Sample& sample) {
  const Record* header = nullptr;
  for (const Record& record : sample.records) {
    // An index has no name, and the other columns may have numbers for names.
    if (header == nullptr && !record.has_time && record.cells[0].empty() &&
        record.filled + 1 == record.cells.size() && &record != &sample.records.back() &&
        (&record)[1].cells.size() == record.cells.size() &&
        (holds_time((&record)[1].cells[0]) || has_clock_time((&record)[1].cells[0])))
      return &record;
    const bool data = record.is_data();
    const bool wide = record.filled * 2 > sample.most_filled;
    if (data && (wide || (header != nullptr && header->names_time))) break;
    if (data || record.filled < std::min<std::size_t>(2, sample.most_filled)) continue;
    if (header == nullptr
            ? wide || record.names_time
            : record.filled > header->filled && (record.names_time || !header->names_time)) {
      header = &record;
    }
  }
  return header;
}

// Units have a word above a column of numbers, and share no value with the rows below.
bool holds_units(const Record& record, std::span<const Record> data) {
  if (record.numbers > 0) return false;
  bool above_number = false;
  for (std::size_t i = 0; i < record.cells.size(); ++i) {
    const std::string& cell = record.cells[i];
    if (cell.empty() || is_missing_word(cell)) continue;
    if (cell.front() >= '0' && cell.front() <= '9' && !cell.starts_with("1/")) return false;
    for (const Record& row : data) {
      if (i >= row.cells.size()) continue;
      if (row.cells[i] == cell) return false;
      above_number |= shape_of_number(row.cells[i]) != NumberShape::none;
    }
  }
  return above_number;
}

// The one or two rows of units between the header and the first row that has a time.
std::span<const Record> find_units(const Sample& sample, const Record& header) {
  const std::span<const Record> below{
      std::ranges::upper_bound(sample.records, header.last_line, {}, &Record::first_line),
      sample.records.end()};
  const auto data = std::find_if(below.begin(), below.end(), std::mem_fn(&Record::has_time));
  const auto is_units = [&](const Record& record) {
    return holds_units(record, {data, below.end()});
  };
  const bool found = sample.fault.empty() && data - below.begin() <= 2 &&
                     std::all_of(below.begin(), data, is_units);
  return {below.begin(), found ? data : below.begin()};
}

// Tabs are padding if the rows have a value for each name, but not under it.
bool is_padded(const Sample& sample, const CsvLayout& layout) {
  if (layout.style.delimiter != '\t' || layout.header.front().empty()) return false;
  const auto named = static_cast<std::size_t>(std::count_if(
      layout.header.begin(), layout.header.end(), [](const auto& name) { return !name.empty(); }));
  std::size_t shifted = 0;
  std::size_t incomplete = 0;
  for (const Record& record : sample.records) {
    if (record.first_line <= layout.lines_before_rows) continue;
    bool aligned = true;
    for (std::size_t i = 0; i < record.cells.size(); ++i) {
      aligned &= record.cells[i].empty() || (i < layout.header.size() && !layout.header[i].empty());
    }
    incomplete += record.filled != named ? 1 : 0;
    shifted += record.filled == named && !aligned ? 1 : 0;
  }
  return shifted > incomplete;
}

// A row may start with # too, though hardly with a space after it.
std::size_t end_of_comments(const Head& head, std::size_t first, bool has_columns) {
  const auto is_comment = [&](std::string_view line) {
    if (without_ending(line).empty() || line.starts_with("# ") || line.starts_with("% "))
      return true;
    if (!line.starts_with('#') || (has_columns && head.has_a_row_a_line)) return false;
    const Head alone{{line}, true};
    const CsvStyle style = find_style(alone, 0, false);
    return style.delimiter == ' ' || Sample{alone, 0, style}.timed_rows == 0;
  };
  std::size_t end = first;
  while (end < head.lines.size() && is_comment(head.lines[end])) ++end;
  while (end > first && without_ending(head.lines[end - 1]).empty()) --end;
  // If every line starts so, the first is a header and the others are its rows.
  const bool are_rows =
      end > first && Sample{head, end, {}}.records.empty() && head.lines[end - 1].find(' ') != 1;
  return are_rows ? first : end;
}

// Such as "--columns time,column_2", for names of which some are missing or come twice.
std::string columns_option(std::vector<std::string> names) {
  std::set<std::string> seen;
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::ranges::replace(names[i], ',', ' ');
    if (names[i].empty()) names[i] = "column";
    if (!seen.insert(names[i]).second || names[i] == "column")
      names[i] += fmt::format("_{}", i + 1);
  }
  return "--columns " + as_argument(fmt::to_string(fmt::join(names, ",")));
}

bool starts_with_time_name(const Record& record) { return time_rank(record.cells[0]) > 0; }

// The comment that names the columns. Between spaces any remark splits into names, so there it must
// be the last that has as many as the rows have cells, and the only such with the time's first.
std::optional<Record> find_commented_header(const LineReader& lines, const Head& head,
                                            std::size_t first, std::size_t end,
                                            const CsvStyle& style, const Sample& below) {
  const Record* row = below.records.empty() ? nullptr : &below.records.front();
  if (row != nullptr && row->names_time && !row->is_data()) return {};
  const bool is_spaced = style.delimiter == ' ';
  std::vector<Record> fitting;
  for (std::size_t i = first; i < end; ++i) {
    auto line = head.lines[i];
    const bool is_tight = line.find_first_of(" \t") != 1;
    if (is_spaced || line.substr(1).starts_with('\t')) line = trim(line.substr(1));
    const Sample comment{{{line}, true}, 0, style};
    if (comment.records.empty() || comment.records[0].has_time) continue;
    Record record = comment.records[0];
    record.first_line = record.last_line = i + 1;
    const std::vector<std::string> names = record.cells;
    const Sample rows{
        head, end, {style.delimiter, style.quotes, style.wide_gaps, names, style.time_format}};
    const bool is_surely_header = !is_spaced && record.names_time > 0 && names.size() > 1;
    if (row != nullptr && !is_surely_header &&
        (rows.records.empty() || rows.records[0].cells.size() != names.size()))
      continue;
    if (record.names_time > 0 || (i + 1 == end && (row == nullptr || row->is_data() || is_tight)))
      fitting.push_back(std::move(record));
  }
  if (fitting.empty()) return {};
  if (!is_spaced)
    return *std::ranges::max_element(fitting.rbegin(), fitting.rend(), {}, &Record::names_time);
  if (std::ranges::find_if(fitting, starts_with_time_name) == fitting.end() - 1)
    return fitting.back();
  std::string options;
  for (const Record& each : fitting)
    options += (options.empty() ? "" : " or ") + columns_option(each.cells);
  lines.refuse(fitting[0].first_line,
               "a comment may be a remark or the header; name the columns, as in " + options);
}

[[noreturn]] void ask_for_columns(const LineReader& lines, const Sample& sample, char delimiter,
                                  std::size_t skipped) {
  if (!sample.fault.empty()) lines.refuse(sample.fault_line, sample.fault);
  std::vector<std::string> names;
  bool is_log = sample.records.empty() || sample.records[0].cells.size() < 2;
  for (const std::string& cell :
       is_log ? std::span<const std::string>{} : sample.records[0].cells) {
    const TimeShape shape = shape_of_time(cell);
    const char* name = shape.date && !shape.clock                 ? "date"
                       : holds_time(cell) || has_clock_time(cell) ? "time"
                                                                  : "";
    names.emplace_back(std::ranges::count(names, name) == 0 ? name : "");
    is_log |= names.back() == "time" && cell.find(": ") != std::string::npos;
    // The time has been split, as with "May 13 08:00:00" or "08:00:00,123 INFO".
    is_log |=
        delimiter == ' ' && names.size() > 2 && names[0] != "date" && shape.clock && !shape.date;
    is_log |= names.size() == 2 && names[0] == "time" && cell.find(' ') == 3 &&
              is_digits(cell.substr(0, 3));
  }
  lines.refuse(skipped + 1,
               "there is no header; name the columns, as in " +
                   (is_log ? "--delimiter space --columns time,message" : columns_option(names)) +
                   ", or reach the header with --skip-lines");
}

// R quotes its names, and has none for its first column, which numbers the rows.
bool lacks_first_name(const Head& head, const Sample& sample, const CsvLayout& layout) {
  const auto& records = sample.records;
  if (records.size() < 2 || !records[0].quoted[0] || !records[1].quoted[0] ||
      !is_digits(records[1].cells[0]))
    return false;
  CsvStyle style = layout.style;
  std::vector<std::string> names = layout.header;
  names.emplace(names.begin());
  style.header = names;
  const Sample rows{head, layout.lines_before_rows, style};
  return std::ranges::all_of(rows.records, [&](const Record& row) {
    return row.cells.size() == names.size() && !row.cells.back().empty();
  });
}

void note_quotes(const Sample& sample, CsvLayout& layout) {
  bool has_bare_cell = false;
  layout.has_bare_text.resize(layout.header.size());
  for (const Record& record : sample.records) {
    if (record.first_line <= layout.lines_before_rows) continue;
    for (std::size_t i = 0; i < std::min(record.cells.size(), layout.header.size()); ++i) {
      const std::string& cell = record.cells[i];
      const bool is_number = shape_of_number(cell) != NumberShape::none;
      layout.quotes_numbers |= record.quoted[i] && is_number;
      if (record.quoted[i] || cell.empty()) continue;
      has_bare_cell = true;
      if (!is_number && !is_missing_word(cell)) layout.has_bare_text[i] = true;
    }
  }
  layout.quotes_numbers &= !has_bare_cell;
}

}  // namespace

char delimiter_named(const std::string& name) {
  if (name == "tab" || name == "\\t") return '\t';
  if (name == "space") return ' ';
  if (name.size() == 1 && name != "\"" && name != "\n") return name.front();
  refuse("--delimiter takes one character, tab or space, not " + quote(name));
}

CsvLayout find_layout(LineReader& lines, const ImportOptions& options) {
  std::size_t skipped = options.skip_lines.value_or(0);
  const Head head = read_head(lines, skipped, options.delimiter ? 0 : options.columns.size());
  std::optional<char> delimiter;
  if (options.delimiter) delimiter = delimiter_named(*options.delimiter);
  if (options.format == ImportOptions::Format::tsv && !delimiter) delimiter = '\t';
  if (const auto first = without_ending(head.lines.front());
      skipped == 0 && first.size() == 5 && first.starts_with("sep=")) {
    delimiter = delimiter.value_or(first.back());
    skipped = 1;
  }
  const std::size_t start = end_of_comments(head, skipped, !options.columns.empty());
  CsvLayout layout{.style = find_style(head, start, options.columns.size() > 1),
                   .header = options.columns,
                   .title_lines = start - skipped,
                   .header_line = start,
                   .lines_before_rows = start};
  layout.has_comments = start > skipped;
  CsvStyle& style = layout.style;
  if (delimiter && *delimiter != style.delimiter) style = {*delimiter};
  if (options.quoting != ImportOptions::Quoting::detect)
    style.quotes = options.quoting == ImportOptions::Quoting::csv;
  style.time_format = options.time_format;
  if (style.delimiter == ' ') {
    const Sample wide{head, start, {' ', style.quotes, true}};
    style.wide_gaps = wide.even_rows > 1 && wide.even_rows == wide.records.size() &&
                      Sample{head, start, style}.even_rows < wide.even_rows;
  }
  const Sample sample{head, start, style};
  if (layout.header.empty()) {
    const auto commented = find_commented_header(lines, head, skipped, start, style, sample);
    const Record* header = commented                ? &*commented
                           : sample.records.empty() ? nullptr
                           : options.skip_lines     ? &sample.records.front()
                                                    : find_header(sample);
    if (header == nullptr) ask_for_columns(lines, sample, style.delimiter, start);
    for (const std::string& name : header->cells) {
      layout.header.push_back(name.substr(is_guarded(name) ? 1 : 0));
    }
    const bool is_first =
        header->first_line <= skipped + 1 || (start == skipped && header == sample.records.data());
    layout.title_lines = is_first ? 0 : header->first_line - 1;
    layout.header_line = header->last_line;
    const auto units = find_units(sample, *header);
    layout.unit_lines = units.size();
    layout.lines_before_rows =
        std::max<std::uint64_t>(start, units.empty() ? header->last_line : units.back().last_line);
    if (lacks_first_name(head, sample, layout)) layout.header.emplace(layout.header.begin());
  }
  layout.padded = is_padded(sample, layout);
  if (layout.padded) std::erase(layout.header, "");
  std::set<std::string_view> seen;
  for (const std::string& name : layout.header) {
    if (name.empty() || seen.insert(name).second) continue;
    lines.refuse(layout.header_line,
                 fmt::format("two columns are named {}; rename them, as in {} --skip-lines {}",
                             quote(name), columns_option(layout.header), layout.lines_before_rows));
  }
  note_quotes(sample, layout);
  return layout;
}

}  // namespace stemdb::io
