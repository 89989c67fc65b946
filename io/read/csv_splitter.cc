#include "io/read/csv_splitter.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/text/cell.h"
#include "io/text/line_reader.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

constexpr const char* quotes_may_be_text = "; if quotes are part of the text, add --quoting none";

std::string too_many_cells() { return fmt::format("the row has more than {} cells", column_limit); }

}  // namespace

CsvSplitter::CsvSplitter(const CsvStyle& style) : style_(style) { start_parser(); }

void CsvSplitter::start_parser() {
  csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&parser_, static_cast<unsigned char>(style_.delimiter));
  csv_set_blk_size(&parser_, std::size_t{1} << 20);
}

CsvSplitter::~CsvSplitter() { csv_free(&parser_); }

// Most lines quote nothing, and need neither a state machine nor a copy.
bool CsvSplitter::split_unquoted(std::string_view line) {
  text_ = line;
  const char* const end = line.data() + line.size();
  for (const char* start = line.data();;) {
    const char* at = start;
    while (at != end && *at != style_.delimiter) ++at;
    const auto cell = trim({start, static_cast<std::size_t>(at - start)});
    if (cell.starts_with('"') && style_.quotes) return false;
    if (cells_.size() == column_limit) throw BadRow(too_many_cells());
    cells_.emplace_back(cell.data(), cell.size());
    if (at == end) return true;
    start = at + 1;
  }
}

void CsvSplitter::split_spaced(std::string_view line) {
  // Cells with escapes are written out after the line, within room that never moves.
  unquoted_.reserve(2 * line.size());
  unquoted_ = line;
  split_at_spaces(unquoted_, style_, cells_);
  if (cells_.size() > column_limit) throw BadRow(too_many_cells());
  for (std::string_view& cell : cells_) {
    const std::size_t start = unquoted_.size();
    bool quoted = style_.quotes && cell.size() > 1 && cell.front() == '"' && cell.back() == '"';
    for (std::size_t i = 1; quoted && i + 1 < cell.size(); ++i) {
      const bool is_escape =
          (cell[i] == '"' || cell[i] == '\\') && cell[i + 1] == '"' && i + 2 < cell.size();
      quoted = is_escape || cell[i] != '"';
      unquoted_ += cell[is_escape ? ++i : i];
    }
    if (quoted) cell = std::string_view{unquoted_}.substr(start);
    quoted_.push_back(quoted);
  }
  text_ = unquoted_;
}

// libcsv does not say.
void CsvSplitter::find_quoted() {
  std::size_t at = 0;
  for (const std::string_view cell : cells_) {
    at =
        std::min(open_.find_first_not_of(style_.delimiter == '\t' ? " " : " \t", at), open_.size());
    quoted_.push_back(open_[at] == '"');
    if (quoted_.back()) at += cell.size() + std::ranges::count(cell, '"') + 2;
    at = open_.find(style_.delimiter, at) + 1;
  }
}

void CsvSplitter::on_cell(void* text, std::size_t size, void* splitter) {
  auto& self = *static_cast<CsvSplitter*>(splitter);
  if (self.ends_.size() > column_limit) return;
  if (size > 0) self.unquoted_.append(static_cast<const char*>(text), size);
  self.ends_.push_back(self.unquoted_.size());
}

void CsvSplitter::on_row(int /*ending*/, void* splitter) {
  ++static_cast<CsvSplitter*>(splitter)->rows_ended_;
}

bool CsvSplitter::add(std::string_view line) {
  if (open_.empty()) {
    cells_.clear();
    quoted_.clear();
    if (style_.delimiter == ' ') return split_spaced(without_ending(line)), true;
    if (split_unquoted(without_ending(line))) return true;
    unquoted_.clear();
    ends_.clear();
    rows_ended_ = 0;
  }
  open_ += line;
  if (open_.size() > line_bytes_limit) {
    refuse(fmt::format("a quote is not closed within {} MiB{}", line_bytes_limit >> 20,
                       quotes_may_be_text));
  }
  if (csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this) != line.size()) {
    refuse(fmt::format("cell {} has a stray quote{}", ends_.size() + 1, quotes_may_be_text));
  }
  if (rows_ended_ == 0) return false;
  finish();
  return true;
}

void CsvSplitter::finish() {
  if (csv_fini(&parser_, on_cell, on_row, this) != 0)
    refuse(std::string{"a quote is never closed"} + quotes_may_be_text);
  if (rows_ended_ > 1) refuse("a carriage return stands outside quotes");
  if (ends_.size() > column_limit) refuse(too_many_cells());
  text_ = unquoted_;
  cells_.clear();
  std::size_t start = 0;
  for (const std::size_t end : ends_) {
    cells_.push_back(text_.substr(start, end - start));
    start = end;
  }
  find_quoted();
  open_.clear();
}

void CsvSplitter::refuse(const std::string& cause) {
  csv_free(&parser_);
  start_parser();
  open_.clear();
  throw BadRow(cause);
}

}  // namespace stemdb::io
