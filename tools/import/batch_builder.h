// Turns rows into a Batch, by a file's plan.
#pragma once

#include <string>

#include "stemdb/batch.h"
#include "stemdb/syntax.h"
#include "tools/import/plan.h"

namespace stemdb::tools {

struct BatchBuilder {
  /// Moves each bad row from `rows.rows` to `rows.faults`, and returns the others. Without
  /// --skip-bad it may find only the first. Throws Unsettled.
  [[nodiscard]] Batch build(Rows& rows) const;

  const ImportOptions& options;
  const Plan& plan;
  const std::string& file_name;
  char delimiter;
  Zone zone;  ///< Of times without an offset.
};

/// Such as "lobby.csv, line 7, column 'x': 'abc' is not a number".
std::string describe(const std::string& file_name, const RowFault& fault);

}  // namespace stemdb::tools
