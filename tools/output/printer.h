// Rows on standard output: in aligned columns, or in the format that the user chose.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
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

enum class Format { table, jsonl, csv };

/// Text that is already in the format: a table's cell, a JSON value, or a CSV cell with its quotes.
struct Formatted {
  std::string text;
};

/// The first alternative is an empty cell. Tables round a double to six digits.
using Datum = std::variant<std::monostate, std::string, double, std::uint64_t, bool, Formatted>;

using JsonMembers = std::vector<std::pair<std::string_view, Datum>>;
/// It leaves out the members that are empty.
Formatted json_object(const JsonMembers& members);

template <typename Items, typename Text>
std::string joined(const Items& items, std::string_view separator, const Text& text_of) {
  std::string out;
  for (const auto& item : items) (out += text_of(item)) += separator;
  if (!items.empty()) out.resize(out.size() - separator.size());
  return out;
}

template <typename Items, typename Json>
Formatted json_array(const Items& items, const Json& json_of) {
  return {'[' + joined(items, ",", json_of) + ']'};
}

class Printer {
 public:
  Printer(Format format, const std::vector<std::string>& columns);

  /// One datum per column.
  void add(const std::vector<Datum>& row);
  /// A table without rows shows nothing, so it gives the notice `if_empty`.
  void finish(std::string_view if_empty = {});

 private:
  Format format_;
  std::vector<std::string> keys_;  // For JSON.
  std::string line_;
  Table table_;
  bool empty_ = true;
};

}  // namespace stemdb::tools
