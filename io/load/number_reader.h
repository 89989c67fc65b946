// Reads one column's numbers, with the decimal mark that its file proves.
#pragma once

#include <optional>
#include <string_view>

#include "io/infer/column.h"

namespace stemdb::io {

/// What a file as a whole says about its decimal mark.
struct FileMarks {
  /// `delimiter` is 0 for JSON Lines.
  FileMarks(const Columns& columns, char delimiter, ImportOptions::Decimal option);

  std::optional<char> stated;
  char proven = 0;
  bool point_is_usual = true;
};

class NumberReader {
 public:
  NumberReader(const Notation& own, const FileMarks& file);

  /// Throws BadRow, or AmbiguousCell for 1,234 where nothing tells which mark the comma is.
  [[nodiscard]] double read(std::string_view text) const {
    // Short whole numbers are most of most files.
    if (text.empty() || text.size() > 9) return read_any(text);
    unsigned whole = 0;
    for (const char c : text) {
      if (c < '0' || c > '9') return read_any(text);
      whole = whole * 10 + static_cast<unsigned>(c - '0');
    }
    return whole;
  }

 private:
  [[nodiscard]] double read_any(std::string_view text) const;

  char mark_ = 0;  // 0 if nothing proves it.
  bool point_is_usual_;
};

}  // namespace stemdb::io
