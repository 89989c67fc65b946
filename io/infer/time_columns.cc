#include "io/infer/time_columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/infer/time_advice.h"
#include "io/text/column_names.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

bool mostly(const Column& column, std::uint64_t count) {
  return count * 2 > column.notation->values;
}
bool has_clocks(const Column& column) { return mostly(column, column.notation->clocks); }
bool has_bare_dates(const Column& column) {
  const Notation& seen = *column.notation;
  return mostly(column, seen.dates) ||
         (seen.values > 0 && seen.dates + seen.midnights == seen.values);
}
bool has_dates(const Column& column) {
  return mostly(column, column.notation->dates + column.notation->instants);
}

bool has_numbers(const Column& column) { return mostly(column, column.notation->numbers); }
bool is_hour(const std::string& text) { return parse_number(text).value_or(0) <= 24; }
bool is_free(const Column& column) { return !column.taken && column.stated_kind.empty(); }

std::string time_option(const Columns& columns, const ColumnIndexes& indexes) {
  return "--time " + as_argument(fmt::to_string(fmt::join(names_of(columns, indexes), ",")));
}

// The free column of the highest priority above 0.
template <typename Merit>
std::optional<std::size_t> best_column(const Columns& columns, const std::string& option,
                                       const Merit& priority_of) {
  int best = 1;
  ColumnIndexes found;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const int priority = is_free(columns[i]) ? priority_of(columns[i]) : 0;
    if (priority > best) found.clear();
    if (priority >= best) best = priority, found.push_back(i);
  }
  if (found.size() > 1) {
    auto options = names_of(columns, found);
    for (std::string& each : options) each = option + as_argument(each);
    refuse(fmt::format("the columns '{}' all hold times; give {}",
                       fmt::join(names_of(columns, found), "', '"), fmt::join(options, " or ")));
  }
  return found.empty() ? std::nullopt : std::optional{found.front()};
}

// How long after `time` the other column is, in the first rows that have both. Empty unless both
// are times that need no option, but for the order of day and month.
std::vector<Duration> gaps_between(const ColumnIndexes& time, std::size_t other,
                                   const TimeCells& cells) {
  constexpr std::size_t most_rows = 200;
  TimeConventions lenient{.date_order = cells.conventions.date_order,
                          .clock_change = TimeConventions::ClockChange::earlier};
  const auto parse = [&](std::string_view text) {
    lenient.format =
        shape_of_time(text, cells.conventions.format).date ? cells.conventions.format : "";
    return cells.zone.parse_time(text, lenient);
  };
  std::vector<Duration> gaps;
  std::string joined;
  for (const RowChunk::Row& row : cells.rows.rows) {
    const auto own = cells.text(row, time, joined);
    if (own.empty() || cells.text(row, other).empty()) continue;
    try {
      gaps.push_back(parse(cells.text(row, other)) - parse(own));
    } catch (const Error&) {
      break;
    }
    if (gaps.size() == most_rows) break;
  }
  return gaps;
}

// Whether the other column tells the time of day that these dates lack.
bool is_finer(const Column& other, const std::vector<Duration>& gaps) {
  const auto is_near = [](Duration gap) {
    return gap > -std::chrono::days{1} && gap < std::chrono::days{2};
  };
  return !has_bare_dates(other) && !gaps.empty() && is_near(gaps.front());
}

// Whether the gaps are those between two zones' clocks.
bool are_offsets(const std::vector<Duration>& gaps) {
  using namespace std::chrono_literals;
  const auto is_offset = [](Duration gap) {
    return std::chrono::abs(gap) <= 14h &&
           std::chrono::abs(
               gap - std::chrono::round<std::chrono::duration<int, std::ratio<900>>>(gap)) < 1s;
  };
  return std::ranges::all_of(gaps, is_offset) &&
         std::ranges::any_of(gaps, [](Duration gap) { return std::chrono::abs(gap) > 1s; });
}

}  // namespace

std::string_view TimeCells::text(const RowChunk::Row& row, std::size_t column) const {
  const RowChunk::Slot slot = rows.slot(row, column);
  return slot.type == Cell::Type::missing ? "" : trim(rows.text_of(slot));
}

std::string_view TimeCells::text(const RowChunk::Row& row, const ColumnIndexes& columns,
                                 std::string& joined) const {
  const auto last = text(row, columns.back());
  if (columns.size() == 1 || last.empty()) return last;
  joined = text(row, columns.front());
  if (joined.ends_with(spreadsheet_midnight))
    joined.resize(joined.size() - spreadsheet_midnight.size());
  return (joined += ' ') += last;
}

std::vector<std::string> TimeCells::texts(const ColumnIndexes& columns) const {
  std::vector<std::string> found;
  std::string joined;
  for (std::size_t i = 0; i < rows.rows.size(); i += rows.rows.size() / 500 + 1) {
    if (const auto each = text(rows.rows[i], columns, joined); !each.empty())
      found.emplace_back(each);
  }
  return found;
}

TimeConventions conventions_for(const Columns& columns, const ColumnIndexes& indexes,
                                const ImportOptions& options) {
  TimeConventions conventions{.clock_change = options.clock_change,
                              .format = options.time_format,
                              .origin = options.origin};
  bool day_first = false;
  bool month_first = false;
  for (const std::size_t index : indexes) {
    day_first |= columns[index].notation->day_first > 0;
    month_first |= columns[index].notation->month_first > 0;
  }
  if (options.day_first || options.month_first)
    day_first = options.day_first, month_first = options.month_first;
  if (day_first != month_first)
    conventions.date_order = day_first ? DateOrder::day_first : DateOrder::month_first;

  using Epoch = ImportOptions::Epoch;
  const Epoch epoch = options.epoch;
  if (epoch != Epoch::detect)
    conventions.epoch_digits = epoch <= Epoch::ns ? 3 * (static_cast<int>(epoch) - 1) : 0;
  conventions.epoch_unit *= epoch == Epoch::m   ? 60
                            : epoch == Epoch::h ? 3600
                            : epoch == Epoch::d ? 86'400
                                                : 1;
  return conventions;
}

ColumnIndexes guess_time_columns(const Columns& columns, bool with_clocks) {
  const auto day = best_column(columns, "--time ", [&](const Column& column) {
    const int rank = time_rank(column.name);
    if (is_end_name(column.name)) return 0;
    if (has_clocks(column)) return with_clocks && is_clock_name(column.name, "date") ? 1 + rank : 0;
    if (has_dates(column)) return 20 + 2 * rank + (has_bare_dates(column) ? 0 : 1);
    // Numbers since 1970 outrank dates that are not named as the time.
    if (rank > 0 && has_numbers(column)) return rank > 1 ? 22 : 14;
    return rank > 1 && column.notation->values > 0 ? 10 + rank : rank > 1 ? rank : 0;
  });
  if (!day) return {};
  const Column& date = columns[*day];
  // Dates in a spelling that needs an option may lack their clock times too.
  const bool may_be_dates = date.key.find("date") != std::string::npos && !has_dates(date) &&
                            !has_clocks(date) && date.kinds->long_integers == 0;
  if (!has_bare_dates(date) && !may_be_dates) return {*day};
  const auto clock =
      best_column(columns, "--time " + as_argument(date.name) + ',', [](const Column& column) {
        const int rank = time_rank(column.name);
        return has_clocks(column) && !is_end_name(column.name) ? 1 + rank : 0;
      });
  if (!clock) return {*day};
  if (is_clock_name(columns[*clock].name, date.name)) return {*day, *clock};
  refuse(fmt::format("{} may or may not be the time of day; give {}, or {} for the date alone",
                     quote(columns[*clock].name), time_option(columns, {*day, *clock}),
                     time_option(columns, {*day})));
}

ColumnIndexes completed_time_columns(const Columns& columns, ColumnIndexes named) {
  if (named.size() != 1) return named;
  if (has_clocks(columns[named[0]])) return {};
  const auto clock = find_column(columns, "time");
  if (clock && has_clocks(columns[*clock]) && has_bare_dates(columns[named[0]]))
    named.push_back(*clock);
  return named;
}

ColumnIndexes guess_end_columns(const Columns& columns, const ColumnIndexes& start) {
  const Column& first = columns[start.front()];
  const auto day = best_column(columns, "--end ", [&](const Column& column) {
    const bool named = column.key.starts_with("end") || first.key.starts_with("start");
    const bool surely = named && has_numbers(first) && column.notation->numbers > 0;
    return is_end_name(column.name) && (has_dates(column) || surely) ? 1 : 0;
  });
  const bool needs_clock = day && has_bare_dates(columns[*day]);
  const auto clock = best_column(
      columns, "--end " + (needs_clock ? as_argument(columns[*day].name) + ',' : ""),
      [](const Column& column) { return is_end_name(column.name) && has_clocks(column) ? 1 : 0; });
  if (needs_clock && clock) return {*day, *clock};
  if (day) return {*day};
  const bool starts_by_clock =
      start.size() == 2 || (first.notation->local > 0 && !has_bare_dates(first));
  return clock && starts_by_clock ? ColumnIndexes{*clock} : ColumnIndexes{};
}

void check_time_is_clear(const Columns& columns, const ColumnIndexes& time,
                         const TimeCells& cells) {
  const Column& own = columns[time.front()];
  const bool lacks_clock = time.size() == 1 && has_bare_dates(own);
  const bool at_midnight = std::ranges::all_of(cells.texts(time), [](const std::string& text) {
    return text.find("00:00:00") != text.npos;
  });
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Column& other = columns[i];
    if (!is_free(other) || other.notation->values == 0 || is_end_name(other.name) ||
        has_clocks(other))
      continue;
    TimeCells either = cells;
    const auto gaps_with = [&](DateOrder order) {
      if (cells.conventions.date_order == DateOrder::unknown) either.conventions.date_order = order;
      return has_dates(other) || has_numbers(other) ? gaps_between(time, i, either)
                                                    : std::vector<Duration>{};
    };
    const auto gaps = gaps_with(DateOrder::day_first);
    const int rank = time_rank(other.name);
    const bool is_count = has_numbers(other) && !gaps.empty();
    const bool has_the_clock =
        lacks_clock ? is_finer(other, gaps) || is_finer(other, gaps_with(DateOrder::month_first)) ||
                          (is_count && rank > 0)
                    : at_midnight && is_count && is_finer(other, gaps) && gaps[0] != Duration{};
    const bool has_the_name =
        time_rank(own.name) == 0 && !has_dates(other) && rank > (is_count ? 0 : 1);
    const bool has_the_zone =
        columns[time.back()].notation->local > 0 && is_count && are_offsets(gaps);
    const bool has_the_dates =
        has_numbers(own) && has_dates(other) && gaps.empty() && !cells.conventions.epoch_digits;
    const bool may_be_clock =
        other.key == "time" || other.key == "hour" ||
        (has_numbers(other) && other.key != "t" &&
         ((other.key == "hr" && std::ranges::all_of(cells.texts({i}), is_hour)) ||
          is_clock_name(other.name, own.name)));
    if (lacks_clock && gaps.empty() && may_be_clock) {
      refuse(
          fmt::format("{} holds dates, but {} does not hold clock times such as 08:30; give {} if "
                      "it is the time of day, or {} for the date alone",
                      quote(own.name), quote(other.name), time_option(columns, {time[0], i}),
                      time_option(columns, time)));
    }
    if (!has_the_clock && !has_the_name && !has_the_zone && !has_the_dates) continue;
    refuse(fmt::format("{} and {} may each be the time; give {} or {}", quote(other.name),
                       quote(own.name), time_option(columns, {i}), time_option(columns, time)));
  }
}

void check_end_is_clear(const Columns& columns, const ColumnIndexes& time, const TimeCells& cells) {
  const Column& start = columns[time.front()];
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Column& other = columns[i];
    const bool is_alike = has_dates(start)
                              ? has_dates(other) && has_bare_dates(other) ==
                                                        (time.size() == 1 && has_bare_dates(start))
                              : has_numbers(other);
    const bool is_same_moment =
        is_bookkeeping_name(other.name) || other.key.find("local") != std::string::npos;
    if (!is_free(other) || is_same_moment) continue;
    const auto ask = [&] {
      refuse(fmt::format(
          "{} may be when each event ends; give --end {}, or {} to keep it as a channel",
          quote(other.name), as_argument(other.name),
          kind_option(other.name, has_numbers(other) ? "number" : "symbol")));
    };
    // Beside a plain `time`, other clock times are mostly durations.
    const bool is_duration =
        other.key.find("duration") != std::string::npos || columns[time.back()].key == "time";
    if (time.size() == 2 && has_clocks(other) && !is_duration) ask();
    if (!is_alike) continue;
    const auto gaps = gaps_between(time, i, cells);
    if (gaps.empty()) continue;
    const auto [least, most] = std::ranges::minmax(gaps);
    // Any large number reads as some time.
    if (least >= Duration{} && most > Duration{} &&
        (has_dates(other) || most < std::chrono::days{30}))
      ask();
  }
}

void check_zone_is_clear(const Columns& columns, const ColumnIndexes& time, const std::string& zone,
                         const std::string& earlier_input_zone) {
  if (columns[time.back()].notation->local == 0) return;
  for (const std::size_t index : time) {
    const auto named = zone_in_name(columns[index].name);
    if (!named) continue;
    if (named == zone) return;
    refuse(fmt::format("the column '{}' names a zone, and the store's is {}; give --input-zone {}",
                       columns[index].name, zone, named->empty() ? "ZONE" : *named));
  }
  if (earlier_input_zone.empty() || earlier_input_zone == zone) return;
  refuse(
      fmt::format("its times have no offset, and an earlier file's were in {0}; give "
                  "--input-zone {0}, or --input-zone {1} for the store's zone",
                  earlier_input_zone, zone));
}

void check_epoch_is_clear(const Columns& columns, const ColumnIndexes& time,
                          const TimeCells& cells) {
  const Column& date = columns[time.front()];
  if (date.notation->values == 0 || date.notation->packed_dates < date.notation->values) return;
  const std::string advice =
      advise_format(cells.texts(has_clocks(columns[time.back()]) ? ColumnIndexes{time[0]} : time));
  refuse(
      fmt::format("the column '{}' seems to hold dates without separators{}; if it counts seconds "
                  "from 1970, --epoch s",
                  date.name, advice.empty() ? "; give their --time-format" : advice));
}

}  // namespace stemdb::io
