// Turns rows into a Batch, by a file's column mapping.
#pragma once

#include <string>

#include "io/infer/column_mapping.h"
#include "io/load/time_reader.h"
#include "stemdb/batch.h"

namespace stemdb::io {

struct BatchBuilder {
  /// Moves each bad row from `rows.rows` to `rows.faults`, and returns the others. Without
  /// --skip-bad it may find only the first. Throws AmbiguousCell.
  [[nodiscard]] Batch build(RowChunk& rows);
  /// Rows that were imported before still tell the day, year or hour of those after them.
  void pass_over(const RowChunk& rows, std::uint64_t last_line);

  const ImportOptions& options;
  const ColumnMapping& mapping;
  const RowReader& reader;
  TimeOrder order{};
};

/// Such as "lobby.csv, line 7, column 'x': 'abc' is not a number".
std::string describe(const RowReader& reader, const RowFault& fault);

}  // namespace stemdb::io
