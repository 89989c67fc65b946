#include "tools/output/printer.h"

#include <cmath>

#include "io/text/csv_cell.h"
#include "io/text/json.h"
#include "tools/output/console.h"

namespace stemdb::tools {
namespace {

void append(std::string& out, const Datum& datum, Format format) {
  if (const auto* formatted = std::get_if<Formatted>(&datum)) {
    out += formatted->text;
  } else if (const auto* text = std::get_if<std::string>(&datum)) {
    out += format == Format::table   ? *text
           : format == Format::jsonl ? io::json_string(*text)
                                     : io::csv_text(*text);
  } else if (const auto* number = std::get_if<double>(&datum)) {
    if (format == Format::table) out += fmt::format("{:.6g}", *number);
    if (format != Format::table && std::isfinite(*number)) out += fmt::to_string(*number);
  } else if (const auto* count = std::get_if<std::uint64_t>(&datum)) {
    out += std::to_string(*count);
  } else if (const auto* truth = std::get_if<bool>(&datum)) {
    out += *truth ? "true" : "false";
  }
}

// To an object that is open. `key` has its quotes and its colon.
void append_member(std::string& out, std::string_view key, const Datum& datum) {
  const std::size_t start = out.size();
  if (start > 1) out += ',';
  const std::size_t without_value = (out += key).size();
  append(out, datum, Format::jsonl);
  if (out.size() == without_value) out.resize(start);
}

}  // namespace

Formatted json_object(const JsonMembers& members) {
  std::string out = "{";
  for (const auto& [name, datum] : members) append_member(out, io::json_string(name) + ':', datum);
  return {std::move(out += '}')};
}

Printer::Printer(Format format, const std::vector<std::string>& columns)
    : format_(format), table_(columns) {
  for (const std::string& column : columns) keys_.push_back(io::json_string(column) + ':');
  if (format_ == Format::csv) add({columns.begin(), columns.end()});
}

void Printer::add(const std::vector<Datum>& row) {
  empty_ = false;
  if (format_ == Format::table) {
    std::vector<std::string> cells(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) append(cells[i], row[i], format_);
    return table_.add(std::move(cells));
  }
  if (format_ == Format::jsonl) {
    line_ = "{";
    for (std::size_t i = 0; i < row.size(); ++i) append_member(line_, keys_[i], row[i]);
    return print(line_ += "}\n");
  }
  line_.clear();
  for (const Datum& datum : row) {
    append(line_, datum, format_);
    line_ += &datum == &row.back() ? '\n' : ',';
  }
  print(line_);
}

void Printer::finish(std::string_view if_empty) {
  table_.finish();
  if (empty_ && format_ == Format::table && !if_empty.empty()) notice(if_empty);
}

}  // namespace stemdb::tools
