// Turns the cells of one channel into a column of a Batch.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/infer/column_mapping.h"
#include "io/read/row_reader.h"
#include "stemdb/batch.h"

namespace stemdb::io {

/// Its message awaits the advice, which depends on the column.
class NotANumber : public BadRow {
 public:
  using BadRow::BadRow;
};

/// Reads one column's numbers, with the decimal mark that its file proves.
class NumberReader {
 public:
  NumberReader(const Notation& own, const FileMarks& file);

  /// Throws NotANumber, or AmbiguousCell for 1,234 where nothing tells which mark the comma is.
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

/// It refuses whatever the store would, so that the fault can be traced to its row.
class ChannelReader {
 public:
  ChannelReader(const ColumnMapping& mapping, const Binding& binding, const RowChunk& rows,
                const FileMarks& marks);

  /// Throws BadRow or AmbiguousCell. After that, further rows can be checked but the column is
  /// spoilt.
  void add(const RowChunk::Row& row);
  BatchColumn finish();

  /// The column that add() read last.
  [[nodiscard]] std::size_t column() const { return binding_.columns[part_]; }

 private:
  void add_label(RowChunk::Slot slot);
  void add_set(RowChunk::Slot slot);
  void add_number(RowChunk::Slot slot);
  void add_array(RowChunk::Slot slot);
  bool add_parts(const RowChunk::Row& row);
  void check_parts(const RowChunk::Row& row);
  void check_new_label(std::string_view label, RowChunk::Slot slot) const;
  void check_new_set(std::string_view text) const;
  void check_label_length(std::string_view label) const;
  void check_is_whole(std::string_view text) const;
  [[noreturn]] void ask_kind(const std::string& doubt, std::string_view other_kind) const;
  [[nodiscard]] std::string advise_on_word(std::string_view text) const;
  [[nodiscard]] std::string missing_option(std::string_view word, bool only_here) const;
  [[nodiscard]] const Column& source() const { return mapping_.columns[column()]; }
  std::uint32_t code_of(std::string_view label);
  std::uint32_t look_up(std::string_view label);

  const ColumnMapping& mapping_;
  const Binding& binding_;
  const Channel& channel_;
  const RowChunk& rows_;
  std::vector<NumberReader> numbers_;
  ValueType type_;
  std::size_t width_;  // Numbers per row.
  std::size_t part_ = 0;
  BatchColumn out_;

  std::deque<std::string> labels_;
  std::unordered_map<std::string_view, std::uint32_t> codes_;
  std::array<std::pair<std::string_view, std::uint32_t>, 256> recent_{};
  ArrayReader arrays_;
};

}  // namespace stemdb::io
