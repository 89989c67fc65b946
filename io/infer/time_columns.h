// Chooses the columns that hold an event's time and its end: one each, or a date and a clock time.
// Where there are two readings, it throws invalid_argument and names the option for each.
#pragma once

#include "io/infer/column.h"
#include "stemdb/syntax.h"

namespace stemdb::io {

/// Some rows, with what it takes to read their times.
struct TimeCells {
  /// Trimmed, and empty for no value.
  [[nodiscard]] std::string_view text(const RowChunk::Row& row, std::size_t column) const;
  /// A date and a clock time are put together in `joined`. Empty if the last column is.
  [[nodiscard]] std::string_view text(const RowChunk::Row& row, const ColumnIndexes& columns,
                                      std::string& joined) const;
  /// Of a few hundred rows from all over, without the empty ones.
  [[nodiscard]] std::vector<std::string> texts(const ColumnIndexes& columns) const;

  const RowChunk& rows;
  Zone zone;
  TimeConventions conventions;
};

/// The options', with the order of day and month that these columns prove.
TimeConventions conventions_for(const Columns& columns, const ColumnIndexes& indexes,
                                const ImportOptions& options);

/// Empty if no column holds times. Bare clock times count only `with_clocks`.
ColumnIndexes guess_time_columns(const Columns& columns, bool with_clocks);

/// A file may have in two columns what the schema expects in one: dates gain a column of clock
/// times named `time`, and clock times alone are dropped.
ColumnIndexes completed_time_columns(const Columns& columns, ColumnIndexes named);

/// By their names. Empty if there is none.
ColumnIndexes guess_end_columns(const Columns& columns, const ColumnIndexes& start);

/// Throws if another column may as well be the time.
void check_time_is_clear(const Columns& columns, const ColumnIndexes& time, const TimeCells& cells);

/// Throws if a column that is not named as the end may be it.
void check_end_is_clear(const Columns& columns, const ColumnIndexes& time, const TimeCells& cells);

/// Throws if times without an offset may not be in `zone`, going by the columns' names or by the
/// zone of the files before them.
void check_zone_is_clear(const Columns& columns, const ColumnIndexes& time, const std::string& zone,
                         const std::string& earlier_input_zone);

/// Throws if every number may be a date without separators.
void check_epoch_is_clear(const Columns& columns, const ColumnIndexes& time,
                          const TimeCells& cells);

}  // namespace stemdb::io
