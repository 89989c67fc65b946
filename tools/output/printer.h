// Rows on standard output, in the format that the user chose.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "tools/output/table.h"

namespace stemdb::tools {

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
