#include "query/source/calendar.h"

#include "query/source/refusal.h"

namespace stemdb::query {
namespace {

constexpr std::int64_t divide_down(std::int64_t count, std::int64_t by) {
  return count / by - (count % by < 0 ? 1 : 0);
}

constexpr std::chrono::local_days first_day{std::chrono::year{1} / 1 / 1};

}  // namespace

Calendar::Calendar(ZoneRules zone, const std::optional<CalendarPeriod>& per)
    : zone_(std::move(zone)),
      per_(per.value_or(CalendarPeriod{})),
      known_(per ? Span{1, 0} : Span{INT64_MIN, INT64_MAX}) {
  using namespace std::chrono_literals;
  if (!per) return;
  const bool by_months = per_.months > 0 && per_.months <= 120'000 && per_.length == 0s;
  const bool by_length =
      per_.months == 0 && per_.length > 0s && per_.length <= latest_time - earliest_time;
  if (!by_months && !by_length)
    refuse("a period is a length or a number of months, above 0 and up to 10,000 years");
  if (by_months && zone_.is_simulated())
    refuse("simulated time has no months or years; give a length, such as 30d");
  if (per_.length > 1h && per_.length % 1s != 0s)
    refuse("a period of over an hour must be whole seconds");
}

// Short periods run evenly, so that an hour that the clocks repeat or skip is counted as it passed.
Span Calendar::find(std::int64_t time) const {
  if (per_.months != 0 || per_.length > std::chrono::hours{1}) return find_by_clock(time, per_);
  const Span day = find_by_clock(time, {std::chrono::days{1}});
  const std::int64_t from = time - (time - day.from) % per_.length.count();
  return {from, std::min(from + per_.length.count() - 1, day.to)};
}

Span Calendar::find_by_clock(std::int64_t time, const CalendarPeriod& per) const {
  using namespace std::chrono;
  const std::int64_t length = floor<seconds>(per.length).count();
  const local_days origin = zone_.is_simulated() ? local_days{} : first_day;
  const auto start = [&](std::int64_t number) {
    const local_seconds face = per.months == 0
                                   ? origin + seconds{number * length}
                                   : local_days{year{0} / 1 / 1 + months{number * per.months}};
    return storage::micros(zone_.start_of(face));
  };
  const local_seconds face{floor<seconds>(Duration{time}) +
                           zone_.offset_at(storage::time_at(time))};
  const year_month_day date{floor<days>(face)};
  std::int64_t number =
      per.months == 0 ? divide_down((face - origin).count(), length)
                      : divide_down((date.year() / date.month() - year{0} / 1).count(), per.months);
  // The clocks may have been put back into the period before.
  while (start(number + 1) <= time) ++number;
  return {start(number), start(number + 1) - 1};
}

}  // namespace stemdb::query
