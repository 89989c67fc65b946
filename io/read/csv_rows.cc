// CSV and TSV as rows.
#include <fmt/core.h>

#include <algorithm>

#include "io/read/csv_layout.h"
#include "io/read/csv_sample.h"
#include "io/read/row_reader.h"
#include "io/text/column_names.h"
#include "io/text/csv_cell.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

class CsvRowReader final : public RowReader {
 public:
  CsvRowReader(LineReader& lines, const ImportOptions& options)
      : RowReader(lines, options), layout_(find_layout(lines, options)), splitter_(style()) {
    delimiter = layout_.style.delimiter;
    title_lines = layout_.title_lines;
    unit_lines = layout_.unit_lines;
    for (const std::string& name : layout_.header) {
      columns.push_back(name.empty() ? fmt::format("column_{}", columns.size() + 1) : name);
      if (!name.empty()) least_cells_ = columns.size();
    }
    while (lines.number() < layout_.lines_before_rows && lines.next()) {
    }
  }

 private:
  [[nodiscard]] CsvStyle style() const {
    CsvStyle style = layout_.style;
    style.header = layout_.header;
    return style;
  }

  bool read_row(RowChunk& rows) override {
    auto line = lines_.next();
    if (!line) return false;
    // No time starts so.
    if (layout_.has_comments && line->starts_with('#') && time_rank(columns[0]) > 1) return true;
    const std::uint64_t first_line = lines_.number();
    const bool is_live = lines_.input().is_live();
    try {
      bool spans_rows = false;
      while (line && !splitter_.add(*line)) {
        const bool was_row = lines_.number() > first_line || looks_like_row(*line);
        // A stray quote would swallow the rest of an endless input.
        line = is_live ? std::nullopt : lines_.next();
        spans_rows |= was_row && line && looks_like_row(*line);
      }
      if (!line) splitter_.finish();
      if (options_.quoting == ImportOptions::Quoting::detect &&
          (spans_rows || has_needless_quotes())) {
        lines_.refuse(first_line,
                      "quotes may be part of the text; if so give --quoting none, and if they only "
                      "enclose cells, --quoting csv");
      }
      add(splitter_.cells(), first_line, rows);
    } catch (const BadRow& fault) {
      if (!options_.follow && dynamic_cast<const DoubtfulRow*>(&fault) != nullptr)
        lines_.refuse(first_line, fault.what());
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

  [[nodiscard]] bool looks_like_row(std::string_view line) const {
    std::size_t cells = 0;
    bool has_time = false;
    for_each_part(without_ending(line), {&delimiter, 1}, [&](std::string_view cell) {
      ++cells;
      has_time = has_time || holds_time(trim(cell));
    });
    return cells == columns.size() && (has_time || (delimiter == '\t' && cells > 1));
  }

  // Whatever quotes cells of TSV does so for all text, or for text with marks in it.
  [[nodiscard]] bool has_needless_quotes() {
    const auto& cells = splitter_.cells();
    for (std::size_t i = 0;
         delimiter == '\t' && i < std::min(cells.size(), layout_.has_bare_text.size()); ++i) {
      if (splitter_.is_quoted(i) && layout_.has_bare_text[i] && !lines_.input().is_live() &&
          cells[i].find_first_of("\t\r\n\",;") == std::string_view::npos && !cells[i].empty() &&
          trim(cells[i]) == cells[i] && !is_missing_word(cells[i]))
        return true;
    }
    return false;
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
      throw BadRow(fmt::format("the row has {}, but there are {}{}", counted(cells.size(), "cell"),
                               counted(least_cells_, "column"),
                               too_short && delimiter != ' '
                                   ? "; if the last ones may be left out, add --short-rows"
                                   : ""));
    }
    const std::size_t first = rows.slots.size();
    rows.rows.push_back(
        {line, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(cells.size())});
    rows.slots.resize(first + cells.size());
    const std::string_view text = splitter_.text();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      std::string_view cell = cells[i];
      if (cell.empty() || (cell.front() == ' ' && trim(cell).empty())) continue;
      const bool is_word = cell.size() <= longest_missing_word && is_missing_word(cell);
      const bool quoted = splitter_.is_quoted(i) && !layout_.quotes_numbers && !layout_.padded;
      const bool guarded = cell.front() == '\'' && is_guarded(cell);
      if (guarded) cell.remove_prefix(1);
      rows.slots[first + i] = {
          static_cast<std::uint32_t>(rows.text.size() + (cell.data() - text.data())),
          static_cast<std::uint32_t>(cell.size()),
          is_word   ? Cell::Type::missing
          : guarded ? Cell::Type::string
                    : Cell::Type::untyped,
          quoted || (is_word && options_.keep_na)};
    }
    rows.text += text;
  }

  CsvLayout layout_;
  CsvSplitter splitter_;
  std::size_t least_cells_ = 0;  // Up to the last column that has a name.
};

}  // namespace

std::unique_ptr<RowReader> open_csv_rows(LineReader& lines, const ImportOptions& options) {
  return std::make_unique<CsvRowReader>(lines, options);
}

}  // namespace stemdb::io
