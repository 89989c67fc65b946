// The groups of a count.
#include <fmt/format.h>

#include "tools/output/cells.h"
#include "tools/output/results.h"

namespace stemdb::tools {
namespace {

/// Such as "52h10m" or "1.5s" in a table, and otherwise seconds.
Datum covered_cell(Duration covered, Format format) {
  using Seconds = std::chrono::duration<double>;
  if (format != Format::table) return Seconds{covered}.count();
  const std::chrono::hh_mm_ss parts{covered};
  const double seconds = Seconds{covered % std::chrono::minutes{1}}.count();
  std::string text;
  if (parts.hours().count() != 0) text += fmt::format("{}h", parts.hours().count());
  if (parts.minutes().count() != 0) text += fmt::format("{}m", parts.minutes().count());
  if (seconds != 0 || text.empty()) text += fmt::format("{:.8g}s", seconds);
  return text;
}

Datum period_cell(Time start, const CalendarPeriod& per, const Zone& zone, Format format) {
  const bool whole_days = per.length % std::chrono::days{1} == Duration{};
  if (format == Format::table && whole_days && !zone.is_simulated())
    return zone.format(start).substr(0, 10);
  return time_cell(start, zone, format);
}

void add_summary_cells(std::vector<Datum>& row, const std::optional<Summary>& summary,
                       Format format) {
  if (!summary) return row.resize(row.size() + (format == Format::jsonl ? 1 : 3));
  const auto [least, mean, greatest] = *summary;
  if (format == Format::jsonl) {
    row.emplace_back(json_object({{"least", least}, {"mean", mean}, {"greatest", greatest}}));
  } else {
    row.insert(row.end(), {least, mean, greatest});
  }
}

}  // namespace

void print_groups(Format format, const Schema& schema, const Counting& counting,
                  const std::vector<Group>& groups) {
  std::vector<std::string> names = counting.by;
  if (counting.per) names.emplace_back("_period");
  names.insert(names.end(), {"_events", "_covered", "_first", "_last"});
  for (const std::string& name : counting.of) {
    if (format == Format::jsonl) {
      names.push_back(name);
    } else {
      names.insert(names.end(), {name + ".least", name + ".mean", name + ".greatest"});
    }
  }
  const Zone zone = counting.zone ? Zone{*counting.zone} : Zone{schema};
  Printer printer{format, names};
  for (const Group& group : groups) {
    std::vector<Datum> row;
    for (const auto& label : group.labels)
      row.push_back(label ? label_cell(*label, schema.find_channel(counting.by[row.size()]), format)
                          : Datum{});
    if (counting.per && group.period)
      row.push_back(period_cell(*group.period, *counting.per, zone, format));
    row.insert(row.end(),
               {group.events, group.covered ? covered_cell(*group.covered, format) : Datum{},
                time_cell(group.first, zone, format), time_cell(group.last, zone, format)});
    for (const auto& summary : group.of) add_summary_cells(row, summary, format);
    printer.add(row);
  }
  printer.finish("no events");
}

}  // namespace stemdb::tools
