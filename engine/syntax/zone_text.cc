// Turns written times into instants in a zone, and instants into text.
#include <fmt/compile.h>

#include <algorithm>
#include <charconv>

#include "engine/syntax/refusal.h"
#include "engine/syntax/written_time.h"
#include "query/zone.h"
#include "stemdb/syntax.h"

namespace stemdb {

struct Zone::Rules {
  cctz::time_zone zone;
  bool utc = false;
};

namespace {

namespace chrono = std::chrono;
using syntax::complaint;
using syntax::refuse;

bool all_digits(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
}

Time within_years(Time time, std::string_view text) {
  if (time < earliest_time || time > latest_time) refuse(text, "is outside the years 1 to 9999");
  return time;
}

// Works on the digits, since a double cannot hold nanoseconds since 1970.
std::optional<Time> parse_epoch(std::string_view text, std::optional<int> unit_digits) {
  const bool negative = text.starts_with('-');
  const auto number = text.substr(negative ? 1 : 0);
  const auto whole = number.substr(0, number.find_first_of(".,"));
  const auto fraction = number.substr(std::min(whole.size() + 1, number.size()));
  if (whole.empty() || !all_digits(whole) || !all_digits(fraction)) return {};

  const double size = parse_number(whole).value_or(0);
  double unit = 1;
  for (int digits = 0; digits <= 9 && !unit_digits && !negative; digits += 3, unit *= 1000) {
    if (size >= 3e8 * unit && size < 4.2e9 * unit) unit_digits = digits;
  }
  if (!unit_digits) {
    throw AmbiguousTime(AmbiguousTime::Cause::epoch_unit,
                        complaint(text, "is a number, and its unit of time is not clear"));
  }
  const int kept = static_cast<int>(whole.size()) + 6 - *unit_digits;
  std::string digits = "0" + std::string{whole} + std::string{fraction};
  digits.resize(static_cast<std::size_t>(std::max(kept, 0)) + 1, '0');
  std::int64_t micros = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), micros).ec != std::errc{}) {
    refuse(text, "is outside the years 1 to 9999");
  }
  return Time{Duration{negative ? -micros : micros}};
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
    refuse(text, !time.shape.needs_order           ? "is not a day in the calendar"
                 : order == DateOrder::month_first ? "is not a date with the month first"
                                                   : "is not a date with the day first");
  }
  return date;
}

// A clock change may skip midnight, or repeat it.
Time start_of(cctz::civil_day day, const cctz::time_zone& zone) {
  return cctz::convert(cctz::civil_second{day}, zone);
}

template <typename Period>
Interval whole(Period period, const cctz::time_zone& zone) {
  return {start_of(cctz::civil_day{period}, zone),
          start_of(cctz::civil_day{period + 1}, zone) - Duration{1}};
}

}  // namespace

Zone::Zone(const std::string& name)
    : rules_(std::make_shared<Rules>(Rules{query::load_zone(name), name == "UTC"})) {}

std::string Zone::format(Time time) const {
  chrono::seconds offset{rules_->utc ? 0 : rules_->zone.lookup(time).offset};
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
  const auto written = syntax::scan_time(text);
  if (!written) {
    const auto time = parse_epoch(text, conventions.epoch_digits);
    if (!time) {
      refuse(text, "is not a time such as 2017-01-02T09:00:00Z, with a four-digit year");
    }
    return within_years(*time, text);
  }
  if (!written->shape.date) refuse(text, "is a clock time without a date");
  const Time local =
      chrono::sys_days{date_of(*written, conventions.date_order, text)} + written->clock;
  if (written->shape.offset || rules_->utc) return within_years(local - written->offset, text);

  const auto second = chrono::floor<chrono::seconds>(local);
  const auto civil = cctz::civil_second{} + second.time_since_epoch().count();
  if (!written->shape.clock)
    return within_years(start_of(cctz::civil_day{civil}, rules_->zone), text);
  const auto found = rules_->zone.lookup(civil);
  using ClockChange = TimeConventions::ClockChange;
  if (found.pre != found.post && conventions.clock_change == ClockChange::refuse) {
    const bool skipped = found.kind == cctz::time_zone::civil_lookup::SKIPPED;
    throw AmbiguousTime(
        AmbiguousTime::Cause::clock_change,
        complaint(text, fmt::format("is {} by a clock change in {}",
                                    skipped ? "skipped" : "repeated", rules_->zone.name())));
  }
  const Time chosen = conventions.clock_change == ClockChange::later
                          ? std::max(found.pre, found.post)
                          : std::min(found.pre, found.post);
  return within_years(chosen + (local - second), text);
}

Interval Zone::parse_period(std::string_view text, Time present) const {
  const cctz::time_zone& zone = rules_->zone;
  const auto day_of = [&](Time time) { return cctz::civil_day{zone.lookup(time).cs}; };
  if (text == "today") return whole(day_of(present), zone);
  if (text == "yesterday") return whole(day_of(present) - 1, zone);
  if (text == "now") return {present, present};
  if (text.starts_with("now-") || text.starts_with("now+")) {
    const Time time =
        within_years(present + parse_duration(text.substr(4)) * (text[3] == '-' ? -1 : 1), text);
    return {time, time};
  }
  if (text.size() == 4 && all_digits(text)) {
    return whole(cctz::civil_year{day_of(parse_time(std::string{text} + "-07-01"))}, zone);
  }
  if (text.size() == 7 && text[4] == '-' && all_digits(text.substr(0, 4)) &&
      all_digits(text.substr(5))) {
    return whole(cctz::civil_month{day_of(parse_time(std::string{text} + "-15"))}, zone);
  }
  const Time time = parse_time(text);
  const TimeShape shape = shape_of_time(text);
  return shape.date && !shape.clock ? whole(day_of(time), zone) : Interval{time, time};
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
  if (interval.to < interval.from) refuse(text, "ends before it starts");
  const Duration radius = core == text ? Duration{} : parse_duration(text.substr(core.size() + 1));
  return {std::max(interval.from - radius, earliest_time),
          std::min(interval.to + radius, latest_time)};
}

}  // namespace stemdb
