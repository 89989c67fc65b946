// Turns rows into a Batch, by a file's column mapping.
#pragma once

#include <string>

#include "io/infer/column_mapping.h"
#include "stemdb/batch.h"
#include "stemdb/syntax.h"

namespace stemdb::io {

struct BatchBuilder {
  /// Moves each bad row from `rows.rows` to `rows.faults`, and returns the others. Without
  /// --skip-bad it may find only the first. Throws AmbiguousCell.
  [[nodiscard]] Batch build(RowChunk& rows) const;

  const ImportOptions& options;
  const ColumnMapping& mapping;
  const std::string& file_name;
  char delimiter;
  Zone zone;  ///< Of times without an offset.
};

/// Such as "lobby.csv, line 7, column 'x': 'abc' is not a number".
std::string describe(const std::string& file_name, const RowFault& fault);

}  // namespace stemdb::io
