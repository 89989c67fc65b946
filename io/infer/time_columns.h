// Chooses the columns that hold an event's time and its end: one each, or a date and a clock time.
#pragma once

#include "io/infer/column.h"
#include "stemdb/syntax.h"

namespace stemdb::io {

/// Empty if no column holds times. Throws invalid_argument if several are equally likely.
ColumnIndexes guess_time_columns(const Columns& columns);

/// A file may have in two columns what the schema expects in one: dates gain a column of clock
/// times named `time`, and clock times alone are dropped.
ColumnIndexes completed_time_columns(const Columns& columns, ColumnIndexes named);

/// Empty if there is none. A clock time alone takes the date of `start`.
ColumnIndexes guess_end_columns(const Columns& columns, const ColumnIndexes& start);

/// Throws invalid_argument if times without an offset may not be in `zone`, going by the columns'
/// names or by the zone of the files before them.
void check_zone_is_clear(const Columns& columns, const ColumnIndexes& time, const std::string& zone,
                         const std::string& earlier_input_zone);

/// Throws invalid_argument if every number may be a date without separators.
void check_epoch_is_clear(const Column& time);

/// The order that the days above 12 in these columns prove. Unknown if they prove both.
DateOrder proven_date_order(const Columns& columns, const ColumnIndexes& indexes);

}  // namespace stemdb::io
