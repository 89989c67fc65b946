// Rows of plain values on standard output, in the format that the user chose.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "tools/formats/table.h"

namespace stemdb::tools {

enum class Format { table, jsonl, csv };

/// The first alternative is an empty cell. Tables round a double to six digits.
using Datum = std::variant<std::monostate, std::string, double, std::uint64_t, bool>;

class RecordPrinter {
 public:
  RecordPrinter(Format format, std::vector<std::string> columns);

  /// One datum per column.
  void add(const std::vector<Datum>& row);
  void finish() { table_.finish(); }

 private:
  Format format_;
  std::vector<std::string> columns_;
  Table table_;
};

void print_csv_header(const std::vector<std::string>& columns);

}  // namespace stemdb::tools
