// Turns the cells of a row's time, or of its end, into an instant.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/infer/time_columns.h"

namespace stemdb::io {

/// What a file's earlier rows say about the time of the next, for --order.
struct TimeOrder {
  void add(Time time);
  /// Throws AmbiguousCell if rows lie in a repeated hour, and no later one went back.
  void expect_settled() const;

  std::optional<Time> last{};
  Duration last_step{};
  std::uint64_t rows_at_last = 0;
  std::uint64_t rows_before_step = 0;
  std::string unsettled{};  ///< The complaint about such a row.
};

/// Its reads throw BadRow or AmbiguousCell, and are empty if the last of the columns is.
class TimeReader {
 public:
  TimeReader(const TimeCells& cells, const ColumnIndexes& columns, const ImportOptions& options)
      : cells_(cells), columns_(columns), options_(options), conventions_(cells.conventions) {}

  std::optional<Time> read_start(const RowChunk::Row& row, TimeOrder& order);
  /// A clock time alone is the first such from `start` on.
  std::optional<Time> read_end(const RowChunk::Row& row, Time start);

 private:
  bool load(const RowChunk::Row& row);
  [[nodiscard]] Time parse(const TimeConventions& conventions) const;
  [[nodiscard]] std::optional<Interval> repeats(const AmbiguousTime& doubt,
                                                TimeConventions conventions) const;
  Time settle(Interval both, TimeOrder& order) const;
  void check_leap(Time time, Time last) const;
  [[noreturn]] void ask(const AmbiguousTime& doubt) const;
  [[noreturn]] void reject(const Error& error);

  const TimeCells& cells_;
  const ColumnIndexes& columns_;
  const ImportOptions& options_;
  TimeConventions conventions_;
  std::string_view date_;  // If it has a column of its own.
  std::string_view clock_;
  std::string_view text_;  // Of both.
  std::string joined_;
  std::string_view last_text_;
  std::optional<std::string> format_advice_;
};

}  // namespace stemdb::io
