#include "tools/output/printer.h"

#include <cmath>
#include <functional>

#include "io/text/csv_cell.h"
#include "io/text/json.h"
#include "tools/output/console.h"

namespace stemdb::tools {
namespace {

std::string text_of(Datum datum, Format format) {
  if (auto* formatted = std::get_if<Formatted>(&datum)) return std::move(formatted->text);
  if (const auto* text = std::get_if<std::string>(&datum)) {
    if (format == Format::table) return *text;
    return format == Format::jsonl ? io::json_string(*text) : io::csv_text(*text);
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

Formatted json_object(JsonMembers members) {
  std::string out = "{";
  for (auto& member : members) {
    const std::string value = text_of(std::move(member.second), Format::jsonl);
    if (value.empty()) continue;
    if (out.size() > 1) out += ',';
    out.append(io::json_string(member.first)).append(1, ':').append(value);
  }
  return {std::move(out += '}')};
}

Printer::Printer(Format format, std::vector<std::string> columns)
    : format_(format), columns_(std::move(columns)), table_(columns_) {
  if (format_ == Format::csv) add({columns_.begin(), columns_.end()});
}

void Printer::add(std::vector<Datum> row) {
  empty_ = false;
  if (format_ == Format::jsonl) {
    JsonMembers members(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) members[i] = {columns_[i], std::move(row[i])};
    return print(json_object(std::move(members)).text + '\n');
  }
  std::vector<std::string> cells(row.size());
  for (std::size_t i = 0; i < row.size(); ++i) cells[i] = text_of(std::move(row[i]), format_);
  if (format_ == Format::table) return table_.add(std::move(cells));
  print(joined(cells, ",", std::identity{}) + '\n');
}

void Printer::finish(std::string_view if_empty) {
  table_.finish();
  if (empty_ && format_ == Format::table && !if_empty.empty()) notice(if_empty);
}

}  // namespace stemdb::tools
