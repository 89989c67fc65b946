// Cuts lines of CSV into cells.
#pragma once

#include <csv.h>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/cell.h"

namespace stemdb::io {

/// The row can be split in two ways, so skipping it is no answer.
class DoubtfulRow : public BadRow {
 public:
  using BadRow::BadRow;
};

struct CsvStyle {
  char delimiter = ',';
  bool quotes = true;  ///< Or else they are part of the text.
  /// The rest is for spaces, of which any run is one delimiter.
  bool wide_gaps = false;  ///< It takes two.
  std::span<const std::string> header{};
  std::string_view time_format{};
};

/// Cells keep their quotes. In a row with more cells than the header, a time keeps its spaces, and
/// a last column that is named as prose takes the rest.
void split_at_spaces(std::string_view line, const CsvStyle& style,
                     std::vector<std::string_view>& cells);

/// Spaces around a cell are dropped, unless they are inside its quotes.
class CsvSplitter {
 public:
  explicit CsvSplitter(const CsvStyle& style);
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
  [[nodiscard]] bool is_quoted(std::size_t cell) const {
    return cell < quoted_.size() && quoted_[cell];
  }

 private:
  bool split_unquoted(std::string_view line);
  void split_spaced(std::string_view line);
  void find_quoted();
  void start_parser();
  static void on_cell(void* text, std::size_t size, void* splitter);
  static void on_row(int ending, void* splitter);
  [[noreturn]] void refuse(const std::string& cause);

  CsvStyle style_;
  std::vector<std::string_view> cells_;
  std::vector<bool> quoted_;
  std::string_view text_;

  csv_parser parser_{};
  std::string open_;  // The lines of a row that is not yet whole.
  int rows_ended_ = 0;
  std::string unquoted_;
  std::vector<std::size_t> ends_;
};

}  // namespace stemdb::io
