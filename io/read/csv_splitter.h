// Cuts lines of CSV into cells.
#pragma once

#include <csv.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace stemdb::io {

/// Spaces around a cell are dropped, unless they are inside its quotes.
class CsvSplitter {
 public:
  explicit CsvSplitter(char delimiter);
  CsvSplitter(const CsvSplitter&) = delete;
  CsvSplitter& operator=(const CsvSplitter&) = delete;
  ~CsvSplitter();

  /// Takes a line with its ending. False if a quoted cell goes on in the next. Throws BadRow, after
  /// which the next line starts a new row.
  bool add(std::string_view line);
  /// At the end of the file, after add() has returned false. Throws BadRow if a quote is open.
  void finish();

  /// The last whole row. Its cells lie within text(), which may be the line itself.
  [[nodiscard]] std::vector<std::string_view>& cells() { return cells_; }
  [[nodiscard]] std::string_view text() const { return text_; }

 private:
  bool split_unquoted(std::string_view line);
  void start_parser();
  static void on_cell(void* text, std::size_t size, void* splitter);
  static void on_row(int ending, void* splitter);
  [[noreturn]] void refuse(const std::string& cause);

  char delimiter_;
  std::vector<std::string_view> cells_;
  std::string_view text_;

  csv_parser parser_{};
  std::size_t open_bytes_ = 0;  // Of a row that is not yet whole.
  int rows_ended_ = 0;
  std::string unquoted_;
  std::vector<std::size_t> ends_;
};

}  // namespace stemdb::io
