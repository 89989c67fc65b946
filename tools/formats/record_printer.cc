#include "tools/formats/record_printer.h"

#include <fmt/core.h>

#include <cmath>

#include "tools/cli/console.h"
#include "tools/formats/csv_cell.h"
#include "tools/formats/json_writer.h"

namespace stemdb::tools {
namespace {

std::string text_of(const Datum& datum, Format format) {
  if (const auto* text = std::get_if<std::string>(&datum)) {
    if (format != Format::csv) return format == Format::jsonl ? json_string(*text) : *text;
    std::string cell;
    append_csv_text(cell, *text);
    return cell;
  }
  if (const auto* number = std::get_if<double>(&datum)) {
    if (format == Format::table) return fmt::format("{:.6g}", *number);
    return std::isfinite(*number) ? fmt::format("{}", *number) : "";
  }
  if (const auto* count = std::get_if<std::uint64_t>(&datum)) return std::to_string(*count);
  if (const auto* truth = std::get_if<bool>(&datum)) return *truth ? "true" : "false";
  return {};
}

}  // namespace

void print_csv_header(const std::vector<std::string>& columns) {
  std::string line;
  for (const std::string& column : columns) {
    if (!line.empty()) line += ',';
    append_csv_text(line, column);
  }
  print(line += '\n');
}

RecordPrinter::RecordPrinter(Format format, std::vector<std::string> columns)
    : format_(format), columns_(std::move(columns)), table_(columns_) {
  if (format_ == Format::csv) print_csv_header(columns_);
}

void RecordPrinter::add(const std::vector<Datum>& row) {
  std::vector<std::string> cells;
  cells.reserve(row.size());
  for (const Datum& datum : row) cells.push_back(text_of(datum, format_));
  if (format_ == Format::table) return table_.add(std::move(cells));
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (format_ == Format::csv) {
      line += (i == 0 ? "" : ",") + cells[i];
    } else if (!cells[i].empty()) {
      line += (line.empty() ? "" : ",") + json_string(columns_[i]) + ':' + cells[i];
    }
  }
  print(format_ == Format::csv ? line + '\n' : '{' + line + "}\n");
}

}  // namespace stemdb::tools
