// Times, durations and terms as people write them. docs/cli.md defines the syntax.
// Whatever cannot be read throws invalid_argument, with a message that quotes it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stemdb/cue.h"
#include "stemdb/error.h"
#include "stemdb/export.h"
#include "stemdb/schema.h"
#include "stemdb/time.h"

namespace stemdb {

/// A finite decimal number that fills the text, in any locale.
STEMDB_API std::optional<double> parse_number(std::string_view text);

/// Such as "90s", "1.5h" or "1d12h". Units: us, ms, s, m, h, d, w, mo (30 days), y (365 days).
STEMDB_API Duration parse_duration(std::string_view text);
/// In the largest unit, up to days, that gives a whole number.
STEMDB_API std::string format_duration(Duration duration);

/// "second", "minute", "hour", "day", "week", "month", "quarter" or "year", or a duration such as
/// "15m" or "6mo", in which months and years are the calendar's.
STEMDB_API CalendarPeriod parse_calendar_period(std::string_view text);

/// Metres, from "250", "250m", "2km", "1mi" or "3nmi".
STEMDB_API double parse_distance(std::string_view text);

/// Bytes, from "1000000", "500MB" or "2GiB". Units: kB, MB, GB and TB, and KiB to TiB.
STEMDB_API std::uint64_t parse_size(std::string_view text);

/// The time since midnight, from "08:00", "8:00:30.5" or "8:00 pm".
STEMDB_API Duration parse_clock(std::string_view text);

enum class DateOrder { unknown, day_first, month_first };

/// Settles what the text of a time may leave open.
struct TimeConventions {
  enum class ClockChange { refuse, earlier, later };

  DateOrder date_order = DateOrder::unknown;
  /// Digits after the second in a time given as a number since 1970: 0, 3, 6 or 9. If unset, the
  /// number must fall between 1979 and 2103 in one of those units.
  std::optional<int> epoch_digits{};
  /// Which instant to take for a local time that a clock change repeats or skips.
  ClockChange clock_change = ClockChange::refuse;
  /// With `epoch_digits` at 0, for numbers that count minutes, hours or days.
  std::chrono::seconds epoch_unit{1};
  /// The one spelling to accept, such as "%d/%b/%Y:%H:%M:%S %z". docs/import.md lists its parts.
  std::string format{};
  /// A date or an instant, from which numbers and bare clock times count. Days and clock times are
  /// the local clock's unless it has an offset. It also gives its year to dates that have none.
  std::string origin{};
  /// A time without a date, or a date without a year, moves by whole days or years to the first
  /// that is not before this, give or take a minute or a day.
  std::optional<Time> after{};
};

/// A time that the TimeConventions in force do not settle.
class STEMDB_API AmbiguousTime : public Error {
 public:
  enum class Cause { date_order, epoch_unit, clock_change, origin };

  AmbiguousTime(Cause cause, const std::string& message)
      : Error(ErrorCode::invalid_argument, message), cause_(cause) {}

  [[nodiscard]] Cause cause() const noexcept { return cause_; }

 private:
  Cause cause_;
};

/// What a text looks like, without regard to whether that day exists.
struct TimeShape {
  bool date = false;
  bool clock = false;
  bool offset = false;
  bool needs_order = false;              ///< Day and month are both numbers, before the year.
  DateOrder order = DateOrder::unknown;  ///< The order that a day above 12 proves.
};

/// All false if the text is neither a date nor a clock time. `format` is as in TimeConventions, and
/// a faulty one throws.
STEMDB_API TimeShape shape_of_time(std::string_view text, std::string_view format = {});

/// Reads and writes times in an IANA zone, or as seconds from zero in simulated_zone. Cheap to
/// copy, and safe to share between threads.
class STEMDB_API Zone {
 public:
  /// Throws invalid_argument unless this machine has the zone.
  explicit Zone(const std::string& name = "UTC");
  /// A store's zone. If this machine lacks it, times are written in UTC, and reading a local time
  /// throws not_found.
  explicit Zone(const Schema& schema);

  /// Whether this machine has the zone.
  [[nodiscard]] bool is_known() const;
  [[nodiscard]] bool is_simulated() const;

  /// RFC 3339 with the zone's offset, or else seconds, with as many decimals as it needs.
  [[nodiscard]] std::string format(Time time) const;

  /// An instant as files hold it. Without an offset it is in this zone, and a bare date is the
  /// start of that day. Digits beyond the microsecond are dropped. A simulated time is a number of
  /// seconds, or of the conventions' unit, or a duration such as "1d12h", and is rounded.
  [[nodiscard]] Time parse_time(std::string_view text,
                                const TimeConventions& conventions = {}) const;

  /// An instant, a whole day, month or year, "now-2h", "today", "A..B" or "A~RADIUS".
  [[nodiscard]] Interval parse_interval(std::string_view text, Time present = now()) const;

  /// The period in which `time` lies.
  [[nodiscard]] Interval period_at(Time time, const CalendarPeriod& per) const;

 private:
  struct Rules;

  [[nodiscard]] Interval parse_period(std::string_view text, Time present) const;

  std::shared_ptr<const Rules> rules_;
};

/// Such as "activity=fighting", "speed=2..5" or "location=30.02,32.58~2km". Throws not_found for
/// an unknown channel.
STEMDB_API Term parse_term(std::string_view text, const Schema& schema, Time present = now());

/// A value for Channel::period: numbers separated by commas, where "degrees" stands for 360 and
/// "radians" for 2 pi. "none" gives none.
STEMDB_API std::vector<double> parse_period(std::string_view text);

/// A value for Cue::scale or Writer::set_scale: a duration for `time`, a distance for a geo
/// channel, and otherwise numbers separated by commas. "auto" gives none.
STEMDB_API std::vector<double> parse_scale(std::string_view channel, std::string_view text,
                                           const Schema& schema);

}  // namespace stemdb
