#include "io/read/csv_layout.h"

#include <algorithm>
#include <map>

#include "io/read/csv_splitter.h"
#include "io/text/cell.h"
#include "io/text/column_names.h"
#include "io/text/csv_cell.h"
#include "io/text/number_cell.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

struct Record {
  std::uint64_t first_line = 0;
  std::uint64_t last_line = 0;
  std::vector<std::string> cells{};
  std::size_t filled = 0;
  std::size_t numbers = 0;
  bool has_time = false;
  bool names_time = false;
};

struct Head {
  std::vector<std::string_view> lines;
  bool has_a_row_a_line;
};

// The rows that are not blank, and the first fault among them.
struct Sample {
  Sample(const Head& head, std::size_t skipped, char delimiter) {
    const auto& lines = head.lines;
    CsvSplitter splitter{delimiter};
    for (std::size_t start = skipped, i = skipped; i < lines.size(); ++i) {
      try {
        if (!splitter.add(lines[i])) {
          if (i + 1 < lines.size() && !head.has_a_row_a_line) continue;
          splitter.finish();
        }
        if (!is_blank_row(splitter.cells())) add(start + 1, i + 1, splitter.cells());
      } catch (const BadRow& bad) {
        if (fault.empty()) fault = bad.what(), fault_line = start + 1;
      }
      start = i + 1;
    }
  }

  void add(std::uint64_t first, std::uint64_t last, std::span<const std::string_view> cells) {
    Record& record = records.emplace_back(Record{first, last, {cells.begin(), cells.end()}});
    for (const auto cell : cells) {
      const bool number = shape_of_number(cell) != NumberShape::none;
      record.filled += cell.empty() ? 0 : 1;
      record.numbers += number ? 1 : 0;
      record.has_time |=
          shape_of_time(cell).date || is_long_integer(cell.substr(0, cell.find('.')));
      record.names_time |= time_rank(cell) > 0;
    }
    most_filled = std::max(most_filled, record.filled);
    if (cells.size() < 2) return;
    timed_rows += record.has_time ? 1 : 0;
    even_rows = std::max(even_rows, ++rows_by_width[cells.size()]);
  }

  std::vector<Record> records;
  std::size_t most_filled = 0;
  std::size_t timed_rows = 0;
  std::size_t even_rows = 0;  // Of the commonest width.
  std::map<std::size_t, std::size_t> rows_by_width;
  std::string fault;
  std::uint64_t fault_line = 0;
};

// The right delimiter leaves times whole, and rows of one width.
char find_delimiter(const Head& head, std::size_t skipped) {
  char best = ',';
  std::pair<std::size_t, std::size_t> best_priority;
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    const Sample sample{head, skipped, delimiter};
    const std::pair priority{sample.timed_rows, sample.even_rows};
    if (priority > best_priority) best = delimiter, best_priority = priority;
  }
  return best;
}

// With no header, a live input's first rows may be bad ones, which do not show the delimiter.
Head read_head(LineReader& lines, std::size_t skipped, std::size_t given_columns) {
  constexpr std::size_t most_bad_rows = 3;
  const bool is_live = lines.input().is_live();
  Head head{lines.head(skipped + 1), is_live};
  if (!is_live || given_columns < 2) return head;
  for (std::size_t bad = 1; bad <= most_bad_rows; ++bad) {
    if (Sample{head, skipped, find_delimiter(head, skipped)}.even_rows > 0) break;
    head.lines = lines.head(skipped + bad + 1);
  }
  return head;
}

// The first row that is about as full as any, or that names the time, unless a fuller one comes
// before the data. Whatever is above it is a title.
const Record* find_header(const Sample& sample) {
  const Record* header = nullptr;
  for (const Record& record : sample.records) {
    const bool data =
        record.has_time || (record.numbers * 2 >= record.filled && !record.names_time);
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
std::span<const Record> find_units(const Sample& sample, const Record* header) {
  const auto below = std::span{sample.records}.subspan(header - sample.records.data() + 1);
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
  if (layout.delimiter != '\t' || layout.header.front().empty()) return layout.delimiter == ' ';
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

}  // namespace

bool is_blank_row(std::span<const std::string_view> cells) {
  return std::all_of(cells.begin(), cells.end(), [](std::string_view cell) {
    return cell.find_first_not_of("-=+_| \t\x1A") == std::string_view::npos;
  });
}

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
  CsvLayout layout{.delimiter = delimiter ? *delimiter : find_delimiter(head, skipped),
                   .header = options.columns,
                   .header_line = skipped,
                   .lines_before_rows = skipped};
  const Sample sample{head, skipped, layout.delimiter};
  if (layout.header.empty()) {
    const Record* header = sample.records.empty() ? nullptr
                           : options.skip_lines   ? &sample.records.front()
                                                  : find_header(sample);
    if (header == nullptr && !sample.fault.empty()) lines.refuse(sample.fault_line, sample.fault);
    if (header == nullptr) {
      lines.refuse(skipped + 1,
                   "there is no header; name the columns, as in --columns time,who,what, or reach "
                   "the header with --skip-lines");
    }
    for (const std::string& name : header->cells) {
      layout.header.push_back(name.substr(is_guarded(name) ? 1 : 0));
    }
    layout.title_lines = header == &sample.records.front() ? 0 : header->first_line - 1;
    layout.header_line = header->last_line;
    const auto units = find_units(sample, header);
    layout.unit_lines = units.size();
    layout.lines_before_rows = units.empty() ? header->last_line : units.back().last_line;
  }
  layout.padded = is_padded(sample, layout);
  if (layout.padded) std::erase(layout.header, "");
  return layout;
}

}  // namespace stemdb::io
