// Turns written times into instants in a zone, and instants into text.
#include <fmt/compile.h>

#include <algorithm>

#include "engine/syntax/counted_time.h"
#include "engine/syntax/simulated_time.h"
#include "engine/syntax/written_time.h"
#include "query/source/calendar.h"
#include "query/source/refusal.h"
#include "query/source/zone.h"
#include "stemdb/syntax.h"

namespace stemdb {

struct Zone::Rules {
  query::ZoneRules zone;
  bool utc = false;
  bool simulated = zone.is_simulated();
};

namespace {

namespace chrono = std::chrono;
using query::complaint;
using query::refuse_text;

bool all_digits(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
}

Time within_years(Time time, std::string_view text) {
  if (time < earliest_time || time > latest_time)
    refuse_text(text, "is outside the years 1 to 9999");
  return time;
}

chrono::year_month_day date_of(syntax::WrittenTime time, DateOrder order, std::string_view text) {
  if (time.dotted && order == DateOrder::month_first) time.shape.needs_order = true;
  if (time.shape.needs_order) {
    if (order == DateOrder::unknown) order = time.shape.order;
    if (order == DateOrder::unknown && time.day != time.month && time.day <= 12) {
      throw AmbiguousTime(AmbiguousTime::Cause::date_order,
                          complaint(text, "may have the day or the month first"));
    }
    if (order == DateOrder::month_first) std::swap(time.day, time.month);
  }
  const auto date = chrono::year{time.year} / time.month / time.day;
  if (!date.ok()) {
    refuse_text(text, !time.shape.needs_order           ? "is not a day in the calendar"
                      : order == DateOrder::month_first ? "is not a date with the month first"
                                                        : "is not a date with the day first");
  }
  return date;
}

// One text as an instant. A face is what a clock shows, as if it were a time in UTC.
struct TimeReading {
  [[nodiscard]] Time of(const syntax::WrittenTime& written) const {
    if (!written.shape.date) return of_clock(written);
    return written.lacks_year ? of_yearless(written) : instant(face_of(written), written);
  }

  [[nodiscard]] Time of(Duration count) const {
    const bool in_days = conventions.epoch_unit == chrono::days{1};
    if (conventions.origin.empty()) return Time{count};
    auto start = origin("");
    if (!in_days) return instant(face_of(start), start) + count;
    start.shape.clock |= count % chrono::days{1} != Duration{};
    return instant(face_of(start) + count, start);
  }

  [[nodiscard]] Time of_clock(const syntax::WrittenTime& written) const {
    auto start = origin("is a clock time without a date");
    if (written.shape.offset) start.offset = written.offset;
    start.shape.offset |= written.shape.offset;
    start.shape.clock = true;
    Time face = face_of(start) + written.clock;
    if (conventions.after) {
      const Time least = *conventions.after - chrono::minutes{1};
      face += chrono::floor<chrono::days>(least - face) - chrono::days{1};
      while (latest_instant(face, start) < least) face += chrono::days{1};
    }
    return instant(face, start);
  }

  [[nodiscard]] Time of_yearless(syntax::WrittenTime written) const {
    written.year = origin("has no year").year;
    if (conventions.after) {
      const Time least = *conventions.after - chrono::days{1};
      const auto fits = [&] {
        const auto date = chrono::year{written.year} / written.month / written.day;
        return date.ok() && latest_instant(face_of(written), written) >= least;
      };
      const chrono::year_month_day day{chrono::floor<chrono::days>(least)};
      for (written.year = static_cast<int>(day.year()) - 1; !fits();) ++written.year;
    }
    return instant(face_of(written), written);
  }

  [[nodiscard]] syntax::WrittenTime origin(std::string_view lack) const {
    if (conventions.origin.empty())
      throw AmbiguousTime(AmbiguousTime::Cause::origin, complaint(text, lack));
    const auto written = syntax::scan_time(conventions.origin);
    if (!written || !written->shape.date)
      refuse_text(conventions.origin, "is not a date such as 2024-05-13");
    return *written;
  }

  [[nodiscard]] Time face_of(const syntax::WrittenTime& written) const {
    return chrono::sys_days{date_of(written, conventions.date_order, text)} + written.clock;
  }

  [[nodiscard]] Time latest_instant(Time face, const syntax::WrittenTime& written) const {
    return TimeReading{zone, utc, text, {.clock_change = ClockChange::later}}.instant(face,
                                                                                      written);
  }

  [[nodiscard]] Time instant(Time face, const syntax::WrittenTime& written) const {
    if (written.shape.offset || utc) return face - written.offset;
    const auto second = chrono::floor<chrono::seconds>(face);
    const chrono::local_seconds civil{second.time_since_epoch()};
    if (!written.shape.clock) return zone.start_of(chrono::floor<chrono::days>(civil));
    const auto found = zone.instants_of(civil);
    if (found.before != found.after && conventions.clock_change == ClockChange::refuse) {
      throw AmbiguousTime(
          AmbiguousTime::Cause::clock_change,
          complaint(text, fmt::format("is {} by a clock change in {}",
                                      found.skipped ? "skipped" : "repeated", zone.name())));
    }
    const Time chosen = conventions.clock_change == ClockChange::later
                            ? std::max(found.before, found.after)
                            : std::min(found.before, found.after);
    return chosen + (face - second);
  }

  using ClockChange = TimeConventions::ClockChange;

  const query::ZoneRules& zone;
  bool utc;
  std::string_view text;
  const TimeConventions& conventions;
};

}  // namespace

Zone::Zone(const std::string& name) : Zone(Schema{.zone = name}) { rules_->zone.expect_known(); }

Zone::Zone(const Schema& schema)
    : rules_(std::make_shared<Rules>(Rules{query::ZoneRules{schema.zone}, schema.zone == "UTC"})) {}

bool Zone::is_known() const { return rules_->zone.is_known(); }

bool Zone::is_simulated() const { return rules_->simulated; }

std::string Zone::format(Time time) const {
  if (is_simulated()) return syntax::format_simulated(time);
  chrono::seconds offset =
      rules_->utc || !is_known() ? chrono::seconds{} : rules_->zone.offset_at(time);
  // RFC 3339 has no seconds in an offset, as local mean times had, and no year 0 or 10000.
  if (offset.count() % 60 != 0 || time + offset < earliest_time || time + offset > latest_time) {
    offset = {};
  }
  const auto day = chrono::floor<chrono::days>(time + offset);
  const chrono::year_month_day date{day};
  const chrono::hh_mm_ss clock{time + offset - day};
  std::string text =
      fmt::format(FMT_COMPILE("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}"), static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                  clock.hours().count(), clock.minutes().count(), clock.seconds().count());
  if (const auto micros = clock.subseconds().count(); micros != 0) {
    text +=
        micros % 1000 == 0 ? fmt::format(".{:03}", micros / 1000) : fmt::format(".{:06}", micros);
  }
  if (offset.count() == 0) return text += 'Z';
  const auto minutes = std::abs(offset.count()) / 60;
  return text +=
         fmt::format("{}{:02}:{:02}", offset.count() < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

Time Zone::parse_time(std::string_view text, const TimeConventions& conventions) const {
  if (is_simulated()) return syntax::parse_simulated(text, conventions);
  const TimeReading reading{rules_->zone, rules_->utc, text, conventions};
  if (const auto written = syntax::scan_time(text, conventions.format))
    return within_years(reading.of(*written), text);
  if (!conventions.format.empty())
    refuse_text(text, "is not a time of the form " + conventions.format);
  if (const auto elapsed = syntax::scan_elapsed(text))
    return within_years(reading.of(*elapsed), text);
  const auto count = syntax::scan_count(text, conventions);
  if (!count) refuse_text(text, "is not a time such as 2017-01-02T09:00:00Z");
  return within_years(reading.of(*count), text);
}

Interval Zone::parse_period(std::string_view text, Time present) const {
  if (is_simulated()) return {parse_time(text), parse_time(text)};
  const query::ZoneRules& zone = rules_->zone;
  const auto whole_day = [&](chrono::local_days day) {
    return Interval{zone.start_of(day), zone.start_of(day + chrono::days{1}) - Duration{1}};
  };
  const auto whole_months = [&](const std::string& inside, int count) {
    return period_at(parse_time(inside), {.months = count});
  };
  if (text == "today") return whole_day(zone.day_of(present));
  if (text == "yesterday") return whole_day(zone.day_of(present) - chrono::days{1});
  if (text == "now") return {present, present};
  if (text.starts_with("now-") || text.starts_with("now+")) {
    const Time time =
        within_years(present + parse_duration(text.substr(4)) * (text[3] == '-' ? -1 : 1), text);
    return {time, time};
  }
  if (text.size() == 4 && all_digits(text)) {
    return whole_months(std::string{text} + "-01-15", 12);
  }
  if (text.size() == 7 && text[4] == '-' && all_digits(text.substr(0, 4)) &&
      all_digits(text.substr(5))) {
    return whole_months(std::string{text} + "-15", 1);
  }
  const Time time = parse_time(text);
  const TimeShape shape = shape_of_time(text);
  return shape.date && !shape.clock ? whole_day(zone.day_of(time)) : Interval{time, time};
}

Interval Zone::parse_interval(std::string_view text, Time present) const {
  const auto core = text.substr(0, text.find('~'));
  Interval interval;
  if (const auto dots = core.find(".."); dots == std::string_view::npos) {
    interval = parse_period(core, present);
  } else {
    if (dots > 0) interval.from = parse_period(core.substr(0, dots), present).from;
    if (dots + 2 < core.size()) interval.to = parse_period(core.substr(dots + 2), present).to;
  }
  if (interval.to < interval.from) refuse_text(text, "ends before it starts");
  const auto reach = text.substr(std::min(core.size() + 1, text.size()));
  const bool in_seconds = is_simulated() && parse_number(reach).value_or(-1) >= 0;
  const Duration radius = core == text ? Duration{}
                          : in_seconds ? parse_time(reach).time_since_epoch()
                                       : parse_duration(reach);
  return {std::max(interval.from - radius, earliest_time),
          std::min(interval.to + radius, latest_time)};
}

Interval Zone::period_at(Time time, const CalendarPeriod& per) const {
  const auto within = [](Time instant) { return std::clamp(instant, earliest_time, latest_time); };
  const query::Span period =
      query::Calendar{rules_->zone, per}.period_at(storage::micros(within(time)));
  return {within(storage::time_at(period.from)), within(storage::time_at(period.to))};
}

}  // namespace stemdb
