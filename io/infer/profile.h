// Counts of what a column's cells look like: the evidence for every guess that import makes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_set>

#include "io/read/row_reader.h"

namespace stemdb::io {

/// What bears on the kind of a column's channel. It is gathered over all files.
struct KindProfile {
  std::uint64_t values = 0;
  std::uint64_t blanks = 0;  ///< Values that say nothing of the kind, such as empty strings.
  std::uint64_t placeholders = 0;
  std::uint64_t numbers = 0;
  std::uint64_t identifiers = 0;
  std::uint64_t long_integers = 0;
  std::uint64_t fractions = 0;  ///< Numbers that are not whole.
  std::uint64_t with_bar = 0;
  std::string loose_bars;    ///< The first cell that has them.
  std::uint64_t tuples = 0;  ///< Numbers between commas.
  std::string first_tuple;
  /// Decimals are written to one length, or else without their last zeros.
  bool tuples_vary = false;
  bool tuple_ends_in_zero = false;
  std::uint64_t declared_missing = 0;
  std::uint64_t codes = 0;  ///< Two to four capitals without quotes, other than NA.
  std::uint64_t bare_na = 0;
  std::uint64_t bare_lists = 0;  ///< Arrays that may be labels. They count as text too.
  std::string long_bare_list;    ///< The first with a comma.
  std::uint64_t label_arrays = 0;
  std::uint64_t number_arrays = 0;
  std::uint64_t bit_arrays = 0;
  std::size_t array_size = 0;  ///< Of the first array of numbers or bits.
  std::size_t longest = 0;
  std::uint64_t booleans = 0;

  /// How many cells there are of some sort, and how many of the first differ.
  struct Variety {
    static constexpr std::uint64_t most_sampled = 4096;

    void add(std::string_view text) {
      if (++count <= most_sampled) hashes.insert(std::hash<std::string_view>{}(text));
    }
    [[nodiscard]] std::uint64_t sampled() const { return std::min(count, most_sampled); }

    std::uint64_t count = 0;
    std::unordered_set<std::size_t> hashes;
  };
  Variety strings;  ///< That are not numbers.
  Variety sentences;

  /// So many make a column prose, however many short cells it has besides.
  static constexpr std::uint64_t many_sentences = 16;

  /// A message that keeps coming back is a label.
  [[nodiscard]] bool is_prose() const {
    const std::size_t distinct = sentences.hashes.size();
    return 2 * distinct > sentences.sampled() &&
           (distinct >= many_sentences || 10 * sentences.count >= values);
  }
  /// Whatever the column is called.
  [[nodiscard]] bool is_categorical() const {
    return booleans == values ||
           (strings.count >= 12 && 4 * strings.hashes.size() <= strings.sampled());
  }
};

/// What a spreadsheet's date cells gain when a program exports them.
inline constexpr std::string_view spreadsheet_midnight = " 00:00:00";

/// How one file writes a column's numbers and times.
struct Notation {
  std::uint64_t values = 0;
  std::uint64_t numbers = 0;
  std::uint64_t points = 0;  ///< Numbers that prove a decimal point.
  std::uint64_t commas = 0;
  std::uint64_t packed_dates = 0;  ///< Numbers such as 20210701 and 2021070112.
  std::uint64_t dates = 0;         ///< Without a clock time.
  std::uint64_t clocks = 0;
  std::uint64_t instants = 0;
  std::uint64_t midnights = 0;  ///< Instants that end with `spreadsheet_midnight`.
  std::uint64_t local = 0;      ///< Times of any shape that have no offset.
  std::uint64_t day_first = 0;
  std::uint64_t month_first = 0;
};

class Evidence {
 public:
  explicit Evidence(std::string time_format) : time_format_(std::move(time_format)) {}

  void add(std::size_t file, const std::string& name, const RowChunk& rows, std::size_t column);

  [[nodiscard]] const KindProfile& kinds(const std::string& name) { return kinds_[name]; }
  [[nodiscard]] const Notation& notation(std::size_t file, const std::string& name) {
    return notations_[{file, name}];
  }

  /// Every row of every file has been added.
  bool complete = false;
  /// It is not, but an AmbiguousCell makes the import start again with evidence that is.
  bool can_be_completed = false;

 private:
  std::string time_format_;
  std::map<std::string, KindProfile> kinds_;
  std::map<std::pair<std::size_t, std::string>, Notation> notations_;
};

/// A cell is ambiguous, or belies a guess. The rest of the file may settle that; skipping the row
/// would not. what() names the option that does.
class AmbiguousCell : public Error {
 public:
  explicit AmbiguousCell(const std::string& cause) : Error(ErrorCode::invalid_argument, cause) {}
};

}  // namespace stemdb::io
