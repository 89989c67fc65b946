#include "io/load/time_reader.h"

#include <utility>

#include "io/infer/time_advice.h"
#include "io/text/number_cell.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

using Order = ImportOptions::Order;

bool is_bare_clock(std::string_view text, std::string_view format = {}) {
  const TimeShape shape = shape_of_time(text, format);
  return shape.clock && !shape.date;
}

// The conventions for a clock time on the local day of `day`.
TimeConventions on_day_of(Time day, const Zone& zone, std::string_view clock,
                          TimeConventions conventions) {
  conventions.origin = zone.format(day).substr(0, std::string_view{"YYYY-MM-DD"}.size());
  conventions.after.reset();
  if (!is_bare_clock(clock, conventions.format)) conventions.format.clear();
  return conventions;
}

}  // namespace

void TimeOrder::add(Time time) {
  if (last && time != *last) {
    last_step = time - *last;
    rows_before_step = std::exchange(rows_at_last, 0);
  }
  last = time;
  ++rows_at_last;
}

void TimeOrder::expect_settled() const {
  if (unsettled.empty()) return;
  throw AmbiguousCell(unsettled + ", and the order of the rows does not show which is meant" +
                      advice_for(AmbiguousTime::Cause::clock_change, {}, {}));
}

std::optional<Time> TimeReader::read_start(const RowChunk::Row& row, TimeOrder& order) {
  if (!load(row)) return {};
  if (options_.order == Order::rising) conventions_.after = order.last;
  try {
    const Time time = text_ == last_text_ ? order.last.value_or(Time{}) : parse(conventions_);
    if (!options_.follow) order.expect_settled();
    if (order.last && time < *order.last) check_leap(time, *order.last);
    if (date_.empty()) last_text_ = text_;
    order.add(time);
  } catch (const AmbiguousTime& doubt) {
    const auto both = repeats(doubt, conventions_);
    if (!both) ask(doubt);
    last_text_ = {};
    order.unsettled = doubt.what();
    order.add(settle(*both, order));
  } catch (const AmbiguousCell&) {
    throw;
  } catch (const Error& error) {
    reject(error);
  }
  return order.last;
}

std::optional<Time> TimeReader::read_end(const RowChunk::Row& row, Time start) {
  if (!load(row)) return {};
  const bool is_clock = !cells_.zone.is_simulated() && date_.empty() && is_bare_clock(text_);
  // A start that is a clock time too counts from --origin, and then so does its end.
  const bool has_own_day = is_clock && conventions_.origin.find(':') == std::string::npos;
  TimeConventions conventions =
      has_own_day ? on_day_of(start, cells_.zone, text_, conventions_) : conventions_;
  conventions.after = start;
  try {
    return parse(conventions);
  } catch (const AmbiguousTime& doubt) {
    const auto both = repeats(doubt, conventions);
    if (!both) ask(doubt);
    return both->from >= start ? both->from : both->to;
  } catch (const Error& error) {
    reject(error);
  }
}

bool TimeReader::load(const RowChunk::Row& row) {
  if (cells_.rows.slot(row, columns_.back()).type >= Cell::Type::strings)
    throw BadRow("an array stands where a time is expected");
  date_ = columns_.size() > 1 ? cells_.text(row, columns_.front()) : "";
  clock_ = cells_.text(row, columns_.back());
  text_ = date_.empty() ? clock_ : cells_.text(row, columns_, joined_);
  if (columns_.size() > 1 && date_.empty() && !clock_.empty())
    throw BadRow("there is a clock time, but no date");
  return !text_.empty();
}

// A date and a clock time are one text, unless the date is a number, or the format is for one.
Time TimeReader::parse(const TimeConventions& conventions) const {
  const Zone& zone = cells_.zone;
  const std::string& format = conventions.format;
  if (date_.empty()) return zone.parse_time(text_, conventions);
  const bool date_is_apart = format.empty() ? shape_of_number(date_) != NumberShape::none
                                            : shape_of_time(date_, format).date;
  if (!(date_is_apart && is_bare_clock(clock_)) &&
      (format.empty() || !is_bare_clock(clock_, format)))
    return zone.parse_time(text_, conventions);
  TimeConventions of_date = conventions;
  if (!date_is_apart) of_date.format.clear();
  return zone.parse_time(clock_,
                         on_day_of(zone.parse_time(date_, of_date), zone, clock_, conventions));
}

// The two instants of a time in a repeated hour.
std::optional<Interval> TimeReader::repeats(const AmbiguousTime& doubt,
                                            TimeConventions conventions) const {
  if (doubt.cause() != AmbiguousTime::Cause::clock_change) return {};
  conventions.clock_change = TimeConventions::ClockChange::earlier;
  const Time earlier = parse(conventions);
  conventions.clock_change = TimeConventions::ClockChange::later;
  const Time later = parse(conventions);
  const auto face = [&](Time time) { return cells_.zone.format(time).substr(0, 16); };
  if (face(earlier) != face(later)) return {};
  if (options_.order == Order::rising || options_.order == Order::falling)
    return Interval{earlier, later};
  throw AmbiguousCell(
      doubt.what() +
      std::string{"; if the rows are in time order, give --order rising, or for the newest first "
                  "--order falling; otherwise --clock-change earlier or --clock-change later"});
}

Time TimeReader::settle(Interval both, TimeOrder& order) const {
  const bool rises = options_.order == Order::rising;
  const Time first = rises ? both.from : both.to;
  const Time second = rises ? both.to : both.from;
  const auto has_passed = [&](Time time) {
    constexpr std::chrono::minutes jitter{10};
    return order.last && (rises ? *order.last - time : time - *order.last) > jitter;
  };
  const auto is_slight = [](Duration gap) { return abs(gap) <= std::chrono::seconds{10}; };
  // An hourly log does not go back: it has twice its usual rows at one time.
  const bool comes_again = order.last && is_slight(*order.last - first) &&
                           is_slight(order.last_step - (second - first)) &&
                           order.rows_at_last >= order.rows_before_step;
  if (!comes_again && !has_passed(first)) return first;
  if (has_passed(second)) order.expect_settled();
  order.unsettled.clear();
  return second;
}

void TimeReader::check_leap(Time time, Time last) const {
  if (options_.order != Order::detect || conventions_.origin.empty()) return;
  TimeConventions onwards = conventions_;
  onwards.after = last;
  onwards.clock_change = TimeConventions::ClockChange::later;
  if (parse(onwards) - time < std::chrono::hours{12}) return;
  throw AmbiguousCell(quote(text_) +
                      " may come after midnight or New Year; if the rows are in time order, give "
                      "--order rising; otherwise --order any");
}

void TimeReader::ask(const AmbiguousTime& doubt) const {
  const bool is_date = !date_.empty() && doubt.cause() == AmbiguousTime::Cause::epoch_unit;
  throw AmbiguousCell(doubt.what() +
                      advice_for(doubt.cause(), is_date ? date_ : text_, conventions_));
}

void TimeReader::reject(const Error& error) {
  if (error.code() != ErrorCode::invalid_argument) throw error;  // The zone is missing.
  const bool is_spelling = conventions_.format.empty() && !cells_.zone.is_simulated() &&
                           !shape_of_time(text_).date &&
                           shape_of_number(text_) == NumberShape::none;
  if (!is_spelling) throw BadRow(error.what());
  if (!format_advice_) format_advice_ = advise_format(cells_.texts(columns_));
  if (!format_advice_->empty()) throw AmbiguousCell(error.what() + *format_advice_);
  throw BadRow(error.what() + std::string{"; --time-format reads other spellings"});
}

}  // namespace stemdb::io
