// The first rows of a CSV file, as some way of splitting them gives them, and the way that fits.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/read/csv_splitter.h"
#include "io/text/line_reader.h"

namespace stemdb::io {

/// A date, or a number since 1970.
bool holds_time(std::string_view cell);
/// Anywhere in the cell.
bool has_clock_time(std::string_view cell);
/// Whether the cells hold nothing, or only a rule of dashes.
bool is_blank_row(std::span<const std::string_view> cells);

struct Record {
  std::uint64_t first_line = 0;
  std::uint64_t last_line = 0;
  std::vector<std::string> cells{};
  std::vector<bool> quoted{};
  std::size_t filled = 0;
  std::size_t numbers = 0;
  bool has_time = false;
  bool has_clock = false;  ///< Perhaps within a time that needs --time-format.
  int names_time = 0;      ///< The highest time_rank.

  [[nodiscard]] bool is_data() const {
    return has_time || ((has_clock || numbers * 2 >= filled) && names_time == 0);
  }
};

struct Head {
  std::vector<std::string_view> lines;
  bool has_a_row_a_line;
};

/// The rows that are not blank, and the first fault among them.
struct Sample {
  Sample(const Head& head, std::size_t skipped, const CsvStyle& style);

  std::vector<Record> records;
  std::size_t most_filled = 0;
  std::size_t timed_rows = 0;
  std::size_t even_rows = 0;  ///< Of the commonest width.
  std::map<std::size_t, std::size_t> rows_by_width;
  std::string fault;
  std::uint64_t fault_line = 0;

 private:
  void add(std::uint64_t first, std::uint64_t last, CsvSplitter& splitter);
};

CsvStyle find_style(const Head& head, std::size_t skipped, bool has_columns);
Head read_head(LineReader& lines, std::size_t skipped, std::size_t given_columns);

}  // namespace stemdb::io
