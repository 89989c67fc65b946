// Values, extents and matches as the cells of a Printer.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "stemdb/nodes.h"
#include "stemdb/syntax.h"
#include "tools/output/printer.h"

namespace stemdb::tools {

/// The parts that take a column each, under names that import joins again: only in CSV, and only
/// for a place or a short vector that came in columns.
std::span<const char* const> part_names(const Channel& channel, Format format);
/// Adds one cell, or one for each of those parts. Only a table cuts long values.
void add_value_cells(std::vector<Datum>& row, const Value* value, const Channel& channel,
                     Format format);

/// A time needs no escape or guard, and most rows have one.
inline Formatted time_cell(Time time, const Zone& zone, Format format) {
  return {format == Format::jsonl && !zone.is_simulated() ? '"' + zone.format(time) + '"'
                                                          : zone.format(time)};
}

/// One label of a symbol or set, or a node's id in a field.
Datum label_cell(const std::string& label, const Channel* channel, Format format);

/// What a node covers of one channel, which is null for an earlier field or a built-in channel.
Formatted extent_cell(const Extent& extent, const Channel* channel, const Zone& zone,
                      Format format);

/// Such as "activity 1.000, position 0.912 x2, clip 1.000 (filter)", or a JSON array.
Datum matches_cell(const std::vector<Match>& matches, Format format);
/// Only a full match is shown as 1.000.
std::string three_decimals(double score);

/// Such as "384,288", "1d" or "52.5 auto", for reading. `scale` is not empty.
std::string scale_text(std::string_view channel, const std::vector<double>& scale, bool automatic);
/// The object with the members "scale" and "auto_scale" at its end, unless `scale` is empty.
Formatted json_with_scale(JsonMembers members, const std::vector<double>& scale, bool automatic);

}  // namespace stemdb::tools
