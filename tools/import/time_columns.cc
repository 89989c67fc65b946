#include "tools/import/time_columns.h"

#include <fmt/format.h>

#include "tools/import/column_names.h"

namespace stemdb::tools {
namespace {

bool mostly(const Column& column, std::uint64_t count) {
  return count * 2 > column.notation->values;
}
bool has_clocks(const Column& column) { return mostly(column, column.notation->clocks); }
bool has_bare_dates(const Column& column) { return mostly(column, column.notation->dates); }
bool has_dates(const Column& column) {
  return mostly(column, column.notation->dates + column.notation->instants);
}

// The free column of the highest merit above 0.
template <typename Merit>
std::optional<std::size_t> best_column(const Columns& columns, std::string_view option,
                                       const Merit& merit_of) {
  int best = 1;
  ColumnIndexes found;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const int merit =
        columns[i].taken || !columns[i].stated_kind.empty() ? 0 : merit_of(columns[i]);
    if (merit > best) found.clear();
    if (merit >= best) best = merit, found.push_back(i);
  }
  if (found.size() > 1) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("the columns '{}' all hold times; choose with {}",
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
  if (!day) {
    throw Error(ErrorCode::invalid_argument,
                "no column holds the date and time of each row; name it with --time");
  }
  if (!has_bare_dates(columns[*day])) return {*day};
  const auto clock = best_column(columns, "--time DATE,CLOCK", [](const Column& column) {
    const int rank = time_rank(column.name);
    return has_clocks(column) && !is_end_name(column.name) ? 1 + rank : 0;
  });
  return clock ? ColumnIndexes{*day, *clock} : ColumnIndexes{*day};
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
    const bool surely = column.key.starts_with("end") && numeric && column.notation->numbers > 0;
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

DateOrder proven_date_order(const Columns& columns, const ColumnIndexes& indexes) {
  std::uint64_t day_first = 0;
  std::uint64_t month_first = 0;
  for (const std::size_t index : indexes) {
    day_first += columns[index].notation->day_first;
    month_first += columns[index].notation->month_first;
  }
  if (day_first + month_first == 0) return DateOrder::unknown;
  return day_first >= month_first ? DateOrder::day_first : DateOrder::month_first;
}

}  // namespace stemdb::tools
