// A bounded run of a file's rows, as cells, whatever the file's syntax.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/json.h"
#include "io/text/line_reader.h"
#include "stemdb/io.h"

namespace stemdb::io {

/// What is wrong with one row.
struct RowFault {
  std::uint64_t line = 0;
  std::vector<std::string> columns{};  ///< None if it is the row as a whole.
  std::string cause{};
};

struct RowChunk {
  /// A cell's place in `text`, or for an array its index in `arrays`.
  struct Slot {
    std::uint32_t at = 0;
    std::uint32_t size = 0;
    Cell::Type type = Cell::Type::missing;
    /// A word such as NA is missing, but keeps its text. If it is quoted, it is still a label.
    bool quoted = false;
    bool declared = false;  ///< Missing by --missing.

    [[nodiscard]] bool is_label() const { return type != Cell::Type::missing || quoted; }
  };
  struct Row {
    std::uint64_t line = 0;
    std::uint32_t first_slot = 0;
    std::uint32_t width = 0;
  };

  [[nodiscard]] Slot slot(const Row& row, std::size_t column) const {
    return column < row.width ? slots[row.first_slot + column] : Slot{};
  }
  [[nodiscard]] std::string_view text_of(Slot slot) const {
    return slot.size == 0 ? std::string_view{} : std::string_view{text.data() + slot.at, slot.size};
  }
  [[nodiscard]] bool full() const {
    return rows.size() + faults.size() >= 50'000 || slots.size() >= 1'000'000 ||
           text.size() + array_bytes >= (std::size_t{8} << 20);
  }

  std::vector<Row> rows;
  std::vector<Slot> slots;
  std::string text;
  std::deque<Cell> arrays;
  std::size_t array_bytes = 0;
  std::vector<RowFault> faults;  ///< Lines that gave no row.
};

/// Finds the array in a cell, whether JSON gave it or a CSV cell spells it.
class ArrayReader {
 public:
  /// Null if there is none. Valid until the next call.
  const Cell* read(const RowChunk& rows, RowChunk::Slot slot);

 private:
  std::optional<JsonReader> json_;
  Cell array_;
};

class RowReader {
 public:
  RowReader(LineReader& lines, const ImportOptions& options) : lines_(lines), options_(options) {}
  virtual ~RowReader() = default;

  /// Replaces `rows` with the next ones. False at the end of the file.
  bool read(RowChunk& rows);

  std::vector<std::string> columns;  ///< In JSON, it grows as keys appear.
  char delimiter = 0;                ///< 0 for JSON.
  std::uint64_t title_lines = 0;     ///< Taken for a title, and passed over.
  std::uint64_t unit_lines = 0;      ///< Likewise, for units below the header.
  bool is_document = false;  ///< Of JSON, whose rows are numbered as items and not as lines.
  std::uint64_t items = 0;
  std::optional<std::uint64_t> items_end;  ///< The offset after the last, if it is known.

  /// For messages: "f, line" or "f, item", which a row's number follows.
  [[nodiscard]] std::string place() const {
    return lines_.input().name() + (is_document ? ", item" : ", line");
  }

 protected:
  LineReader& lines_;
  const ImportOptions& options_;

 private:
  /// Adds a row or a fault, or passes over an empty line. False at the end of the file. A BadRow is
  /// the fault of the last line read.
  virtual bool read_row(RowChunk& rows) = 0;
  void apply_missing(RowChunk& rows) const;
};

/// The words that --missing COLUMN=WORD gives for this column.
std::vector<std::string> missing_words_of(const std::string& column, const ImportOptions& options);

/// Both arguments must outlive the reader.
std::unique_ptr<RowReader> open_rows(LineReader& lines, const ImportOptions& options);
std::unique_ptr<RowReader> open_csv_rows(LineReader& lines, const ImportOptions& options);
std::unique_ptr<RowReader> open_json_rows(LineReader& lines, const ImportOptions& options,
                                          bool as_document);

}  // namespace stemdb::io
