// Aligned columns on standard output.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace stemdb::tools {

/// The first thousand rows set the widths, and later ones stream. A table that ends sooner leaves
/// out its empty columns, and one without rows prints nothing. Cells may hold any text.
class Table {
 public:
  explicit Table(std::vector<std::string> header);

  void add(std::vector<std::string> row);
  void finish();

 private:
  void print_held_rows(bool hide_empty_columns);
  void print_row(const std::vector<std::string>& row) const;

  std::vector<std::vector<std::string>> held_;  // The header comes first.
  std::vector<std::size_t> widths_;             // 0 for a hidden column.
};

}  // namespace stemdb::tools
