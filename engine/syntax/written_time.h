// Splits the text of a date and time into its numbers, without judging the calendar or a zone.
#pragma once

#include <optional>
#include <string_view>

#include "stemdb/syntax.h"

namespace stemdb::syntax {

struct WrittenTime {
  TimeShape shape{};
  bool dotted =
      false;  ///< As in 20.03.2021, where the day is first unless the user says otherwise.
  bool lacks_year = false;
  int year = 0;
  int month = 0;  ///< With shape.needs_order, the second number as written.
  int day = 0;    ///< With shape.needs_order, the first.
  Duration clock{};
  Duration offset{};
};

/// Empty unless the whole text is a date, a clock time or both.
std::optional<WrittenTime> scan_time(std::string_view text);
/// A bare clock time that may run past 24:00, as a stopwatch's or a timetable's does.
std::optional<WrittenTime> scan_elapsed(std::string_view text);
/// By a format, unless that is empty. A time with an offset is given in UTC. Throws
/// invalid_argument for a faulty format.
std::optional<WrittenTime> scan_time(std::string_view text, std::string_view format);

}  // namespace stemdb::syntax
