#include "io/infer/time_columns.h"

#include <fmt/format.h>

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

// The free column of the highest priority above 0.
template <typename Merit>
std::optional<std::size_t> best_column(const Columns& columns, std::string_view option,
                                       const Merit& priority_of) {
  int best = 1;
  ColumnIndexes found;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const int priority =
        columns[i].taken || !columns[i].stated_kind.empty() ? 0 : priority_of(columns[i]);
    if (priority > best) found.clear();
    if (priority >= best) best = priority, found.push_back(i);
  }
  if (found.size() > 1) {
    refuse(fmt::format("the columns '{}' all hold times; choose with {}",
                       fmt::join(names_of(columns, found), "', '"), option));
  }
  return found.empty() ? std::nullopt : std::optional{found.front()};
}

}  // namespace

ColumnIndexes guess_time_columns(const Columns& columns) {
  const auto day = best_column(columns, "--time", [](const Column& column) {
    const int rank = time_rank(column.name);
    if (is_end_name(column.name) || has_clocks(column)) return 0;
    if (has_dates(column)) return 10 + 2 * rank + (has_bare_dates(column) ? 0 : 1);
    // Numbers since 1970 outrank dates that are not named as the time.
    if (rank > 0 && mostly(column, column.notation->numbers)) return rank > 1 ? 12 : 4;
    return rank > 1 ? rank : 0;
  });
  if (!day) return {};
  if (!has_bare_dates(columns[*day])) return {*day};
  const auto clock = best_column(columns, "--time DATE,CLOCK", [](const Column& column) {
    const int rank = time_rank(column.name);
    return has_clocks(column) && !is_end_name(column.name) ? 1 + rank : 0;
  });
  const std::string& date = columns[*day].name;
  if (clock && !is_clock_name(columns[*clock].name, date)) {
    refuse(
        fmt::format("'{1}' may or may not be the time of day; give --time '{0},{1}', or "
                    "--time '{0}' for the date alone",
                    date, columns[*clock].name));
  }
  if (clock) return {*day, *clock};
  const auto other = find_column(columns, "time");
  if (other && other != day && columns[*other].needs_channel() &&
      columns[*other].stated_kind.empty()) {
    refuse(
        fmt::format("'{0}' holds dates, but '{1}' does not hold clock times such as 08:30; "
                    "choose one of them with --time",
                    date, columns[*other].name));
  }
  return {*day};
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
  const bool numeric = mostly(columns[start.front()], columns[start.front()].notation->numbers);
  const auto day = best_column(columns, "--end", [&](const Column& column) {
    const bool named =
        column.key.starts_with("end") || columns[start.front()].key.starts_with("start");
    const bool surely = named && numeric && column.notation->numbers > 0;
    return is_end_name(column.name) && (has_dates(column) || surely) ? 1 : 0;
  });
  const auto clock = best_column(columns, "--end DATE,CLOCK", [](const Column& column) {
    return is_end_name(column.name) && has_clocks(column) ? 1 : 0;
  });
  if (day && clock && has_bare_dates(columns[*day])) return {*day, *clock};
  if (day) return {*day};
  if (clock && start.size() == 2) return {start.front(), *clock};
  return {};
}

void check_zone_is_clear(const Columns& columns, const ColumnIndexes& time, const std::string& zone,
                         const std::string& earlier_input_zone) {
  if (columns[time.back()].notation->local == 0) return;
  for (const std::size_t index : time) {
    const NamedZone named = zone_in_name(columns[index].name);
    if (named == NamedZone::none) continue;
    if (named == NamedZone::utc && zone == "UTC") return;
    refuse(
        fmt::format("the column '{}' names a zone, and the store's is {}; give the zone of "
                    "its times with --input-zone",
                    columns[index].name, zone));
  }
  if (earlier_input_zone.empty() || earlier_input_zone == zone) return;
  refuse(
      fmt::format("its times have no offset, and an earlier file's were in {0}; give "
                  "--input-zone {0}, or --input-zone {1} for the store's zone",
                  earlier_input_zone, zone));
}

void check_epoch_is_clear(const Column& time) {
  if (time.notation->values == 0 || time.notation->packed_dates < time.notation->values) return;
  refuse(
      fmt::format("the column '{}' seems to hold dates without separators; write them as "
                  "2021-07-01 or 2021-07-01 12:00, or give --epoch if they count from 1970",
                  time.name));
}

DateOrder proven_date_order(const Columns& columns, const ColumnIndexes& indexes) {
  std::uint64_t day_first = 0;
  std::uint64_t month_first = 0;
  for (const std::size_t index : indexes) {
    day_first += columns[index].notation->day_first;
    month_first += columns[index].notation->month_first;
  }
  if ((day_first > 0) == (month_first > 0)) return DateOrder::unknown;
  return day_first > 0 ? DateOrder::day_first : DateOrder::month_first;
}

}  // namespace stemdb::io
