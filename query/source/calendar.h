// Cuts time into the periods of a zone's calendar.
#pragma once

#include "query/source/span.h"
#include "query/source/zone.h"

namespace stemdb::query {

/// Fast for instants that lie close together. For one thread at a time.
class Calendar {
 public:
  /// Without `per`, all time is one period. Throws invalid_argument if it is no period.
  Calendar(ZoneRules zone, const std::optional<CalendarPeriod>& per);

  /// From its first microsecond to its last.
  Span period_at(std::int64_t time) {
    if (time < known_.from || known_.to < time) known_ = find(time);
    return known_;
  }

 private:
  [[nodiscard]] Span find(std::int64_t time) const;
  [[nodiscard]] Span find_by_clock(std::int64_t time, const CalendarPeriod& per) const;

  ZoneRules zone_;
  CalendarPeriod per_;
  Span known_;
};

}  // namespace stemdb::query
