// Cuts a span of time into a chart's worth of round periods of the local calendar.
#pragma once

#include <string>
#include <vector>

#include "stemdb/syntax.h"

namespace stemdb::tools {

/// The store's, or UTC if this machine lacks that.
inline std::string shown_zone(const Schema& schema) {
  return Zone{schema}.is_known() ? schema.zone : "UTC";
}

struct TimeBins {
  /// At most about 200.
  TimeBins(Interval span, const Zone& zone);

  std::string period;  ///< Such as "15 minutes" or "month".
  CalendarPeriod per;
  Time last;                 ///< Of the span.
  std::vector<Time> starts;  ///< Ascending.
};

}  // namespace stemdb::tools
