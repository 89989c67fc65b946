// CSV and TSV as rows.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/read/csv_layout.h"
#include "io/read/csv_splitter.h"
#include "io/read/row_reader.h"
#include "io/text/csv_cell.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

class CsvRowReader final : public RowReader {
 public:
  CsvRowReader(LineReader& lines, const ImportOptions& options)
      : RowReader(lines),
        options_(options),
        layout_(find_layout(lines, options)),
        splitter_(layout_.delimiter) {
    delimiter = layout_.delimiter;
    title_lines = layout_.title_lines;
    unit_lines = layout_.unit_lines;
    std::set<std::string_view> seen;
    for (const std::string& name : layout_.header) {
      if (!name.empty() && !seen.insert(name).second) {
        lines.refuse(layout_.header_line,
                     "two columns are named " + quote(name) +
                         "; rename them with --columns, and pass the header with --skip-lines");
      }
      columns.push_back(name.empty() ? fmt::format("column_{}", columns.size() + 1) : name);
      if (!name.empty()) least_cells_ = columns.size();
    }
    while (lines.number() < layout_.lines_before_rows && lines.next()) {
    }
  }

 private:
  bool read_row(RowChunk& rows) override {
    auto line = lines_.next();
    if (!line) return false;
    const std::uint64_t first_line = lines_.number();
    const bool is_live = lines_.input().is_live();
    try {
      while (line && !splitter_.add(*line)) {
        // A stray quote would swallow the rest of an endless input.
        line = is_live ? std::nullopt : lines_.next();
      }
      if (!line) splitter_.finish();
      add(splitter_.cells(), first_line, rows);
    } catch (const BadRow& fault) {
      const auto last_line = lines_.number();
      rows.faults.push_back(
          {.line = first_line,
           .cause =
               fault.what() + (last_line > first_line ? fmt::format(" (through line {})", last_line)
                               : is_live && !line     ? "; with --follow, a row of CSV is one line"
                                                      : "")});
    }
    return true;
  }

  void add(std::vector<std::string_view>& cells, std::uint64_t line, RowChunk& rows) const {
    if (layout_.padded) std::erase(cells, "");
    const bool starts_with_digit =
        !cells.empty() && !cells[0].empty() && cells[0][0] >= '0' && cells[0][0] <= '9';
    // Files that were joined end to end repeat their header.
    if (!starts_with_digit &&
        (is_blank_row(cells) ||
         std::equal(cells.begin(), cells.end(), layout_.header.begin(), layout_.header.end()))) {
      return;
    }
    while (cells.size() > columns.size() && cells.back().empty()) cells.pop_back();
    const bool too_short = cells.size() < least_cells_ && !options_.short_rows;
    if (too_short || cells.size() > columns.size()) {
      throw BadRow(
          fmt::format("the row has {}, but there are {}{}", counted(cells.size(), "cell"),
                      counted(least_cells_, "column"),
                      too_short ? "; if the last ones may be left out, add --short-rows" : ""));
    }
    const std::size_t first = rows.slots.size();
    rows.rows.push_back(
        {line, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(cells.size())});
    rows.slots.resize(first + cells.size());
    const std::string_view text = splitter_.text();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      std::string_view cell = cells[i];
      if (is_missing(cell)) continue;
      const bool guarded = cell.front() == '\'' && is_guarded(cell);
      if (guarded) cell.remove_prefix(1);
      rows.slots[first + i] = {
          static_cast<std::uint32_t>(rows.text.size() + (cell.data() - text.data())),
          static_cast<std::uint32_t>(cell.size()),
          guarded ? Cell::Type::string : Cell::Type::untyped};
    }
    rows.text += text;
  }

  [[nodiscard]] bool is_missing(std::string_view cell) const {
    const auto& words = options_.missing;
    return cell.empty() || (cell.front() == ' ' && trim(cell).empty()) ||
           (cell.size() <= longest_missing_word && !options_.keep_na && is_missing_word(cell)) ||
           (!words.empty() && std::find(words.begin(), words.end(), cell) != words.end());
  }

  const ImportOptions& options_;
  CsvLayout layout_;
  CsvSplitter splitter_;
  std::size_t least_cells_ = 0;  // Up to the last column that has a name.
};

}  // namespace

std::unique_ptr<RowReader> open_csv_rows(LineReader& lines, const ImportOptions& options) {
  return std::make_unique<CsvRowReader>(lines, options);
}

}  // namespace stemdb::io
