#include "io/read/csv_splitter.h"

#include <fmt/core.h>

#include "io/text/cell.h"
#include "io/text/line_reader.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

std::string too_many_cells() { return fmt::format("the row has more than {} cells", column_limit); }

}  // namespace

CsvSplitter::CsvSplitter(char delimiter) : delimiter_(delimiter) { start_parser(); }

void CsvSplitter::start_parser() {
  csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&parser_, static_cast<unsigned char>(delimiter_));
  csv_set_blk_size(&parser_, std::size_t{1} << 20);
}

CsvSplitter::~CsvSplitter() { csv_free(&parser_); }

// Most lines quote nothing, and need neither a state machine nor a copy.
bool CsvSplitter::split_unquoted(std::string_view line) {
  cells_.clear();
  text_ = line;
  const char* const end = line.data() + line.size();
  for (const char* start = line.data();;) {
    const char* at = start;
    while (at != end && *at != delimiter_) ++at;
    const auto cell = trim({start, static_cast<std::size_t>(at - start)});
    if (cell.starts_with('"')) return false;
    if (cells_.size() == column_limit) throw BadRow(too_many_cells());
    cells_.emplace_back(cell.data(), cell.size());
    if (at == end) return true;
    start = at + 1;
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
  if (open_bytes_ == 0) {
    if (split_unquoted(without_ending(line))) return true;
    unquoted_.clear();
    ends_.clear();
    rows_ended_ = 0;
  }
  open_bytes_ += line.size();
  if (open_bytes_ > line_bytes_limit) {
    refuse(fmt::format("a quote is not closed within {} MiB", line_bytes_limit >> 20));
  }
  if (csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this) != line.size()) {
    refuse(fmt::format("cell {} has a stray quote; put the cell in quotes, and double those in it",
                       ends_.size() + 1));
  }
  if (rows_ended_ == 0) return false;
  finish();
  return true;
}

void CsvSplitter::finish() {
  if (csv_fini(&parser_, on_cell, on_row, this) != 0) refuse("a quote is never closed");
  if (rows_ended_ > 1) refuse("a carriage return stands outside quotes");
  if (ends_.size() > column_limit) refuse(too_many_cells());
  open_bytes_ = 0;
  text_ = unquoted_;
  cells_.clear();
  std::size_t start = 0;
  for (const std::size_t end : ends_) {
    cells_.push_back(text_.substr(start, end - start));
    start = end;
  }
}

void CsvSplitter::refuse(const std::string& cause) {
  csv_free(&parser_);
  start_parser();
  open_bytes_ = 0;
  throw BadRow(cause);
}

}  // namespace stemdb::io
