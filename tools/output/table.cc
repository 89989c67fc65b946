// Aligned columns.
#include <utf8.h>

#include <algorithm>
#include <cwchar>

#include "io/text/text.h"
#include "tools/output/console.h"
#include "tools/output/printer.h"

namespace stemdb::tools {
namespace {

constexpr std::size_t rows_that_set_widths = 1000;

std::size_t width_of(const std::string& text) {
  std::size_t width = 0;
  for (auto at = text.begin(); at != text.end();) {
    const int cells = ::wcwidth(static_cast<wchar_t>(utf8::unchecked::next(at)));
    width += cells < 0 ? 1 : static_cast<std::size_t>(cells);
  }
  return width;
}

}  // namespace

Table::Table(std::vector<std::string> header) { add(std::move(header)); }

void Table::add(std::vector<std::string> row) {
  for (std::string& cell : row) cell = io::printable(cell);
  if (!widths_.empty()) return print_row(row);
  held_.push_back(std::move(row));
  if (held_.size() > rows_that_set_widths) print_held_rows(false);
}

void Table::finish() {
  if (held_.size() > 1) print_held_rows(true);
}

void Table::print_held_rows(bool hide_empty_columns) {
  for (std::size_t column = 0; column < held_.front().size(); ++column) {
    std::size_t width = 0;
    for (std::size_t row = 1; row < held_.size(); ++row) {
      if (!held_[row][column].empty()) {
        width = std::max({width, std::size_t{1}, width_of(held_[row][column])});
      }
    }
    if (width > 0 || !hide_empty_columns) {
      width = std::max({width, std::size_t{1}, width_of(held_.front()[column])});
    }
    widths_.push_back(width);
  }
  for (const auto& row : held_) print_row(row);
  held_.clear();
}

void Table::print_row(const std::vector<std::string>& row) const {
  std::string line;
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (widths_[column] == 0) continue;
    line += row[column];
    line.append(widths_[column] - std::min(widths_[column], width_of(row[column])) + 2, ' ');
  }
  line.erase(line.find_last_not_of(' ') + 1);
  print(line += '\n');
}

}  // namespace stemdb::tools
