// Finds the delimiter and the header of a CSV file in its first lines.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/read/csv_splitter.h"
#include "io/text/line_reader.h"
#include "stemdb/io.h"

namespace stemdb::io {

struct CsvLayout {
  CsvStyle style{};
  bool has_comments = false;
  bool padded = false;                ///< A run of tabs counts as one.
  bool quotes_numbers = false;        ///< It quotes every cell, so a quote does not mark a label.
  std::vector<bool> has_bare_text{};  ///< By column: some text there has no quotes.
  std::vector<std::string> header{};
  std::uint64_t title_lines = 0;
  std::uint64_t header_line = 0;
  std::uint64_t unit_lines = 0;
  std::uint64_t lines_before_rows = 0;
};

/// Throws unless the name is one character, "tab" or "space".
char delimiter_named(const std::string& name);

/// Throws if the file has no header and the options name no columns.
CsvLayout find_layout(LineReader& lines, const ImportOptions& options);

}  // namespace stemdb::io
