// Chooses the columns that hold an event's time and its end: one each, or a date and a clock time.
#pragma once

#include "stemdb/syntax.h"
#include "tools/import/column.h"

namespace stemdb::tools {

/// Throws invalid_argument if no column holds times, or several are equally likely.
ColumnIndexes guess_time_columns(const Columns& columns);

/// A file may have in two columns what the schema expects in one: dates gain a column of clock
/// times named `time`, and clock times alone are dropped.
ColumnIndexes completed_time_columns(const Columns& columns, ColumnIndexes named);

/// Empty if there is none. A clock time alone takes the date of `start`.
ColumnIndexes guess_end_columns(const Columns& columns, const ColumnIndexes& start);

/// The order that the days above 12 in these columns prove.
DateOrder proven_date_order(const Columns& columns, const ColumnIndexes& indexes);

}  // namespace stemdb::tools
