// The columns that events are printed in.
#pragma once

#include "tools/output/cells.h"

namespace stemdb::tools {

using Names = std::vector<std::string>;
using Cells = std::vector<Datum>;

/// Names the columns, and gives an event's cells in that order.
struct EventLayout {
  [[nodiscard]] Names names() const {
    Names names{"_id", "time", "end"};
    for (const Channel& channel : schema.channels) {
      const auto parts = part_names(channel, format);
      if (parts.empty()) names.push_back(channel.name);
      for (const char* part : parts) names.push_back(channel.name + '.' + part);
    }
    if (format == Format::jsonl) {
      names.emplace_back("_nodes");
      return names;
    }
    for (const Field& field : schema.fields) {
      names.push_back((format == Format::csv ? "_nodes." : "") + field.name);
    }
    return names;
  }

  [[nodiscard]] Cells cells(const Event& event) const {
    Cells row;
    row.reserve(8 + schema.channels.size());
    row.emplace_back(event.id);
    row.emplace_back(time_cell(event.time, zone, format));
    row.push_back(event.end ? time_cell(*event.end, zone, format) : Datum{});
    for (const Channel& channel : schema.channels) {
      const auto found = event.values.find(channel.name);
      add_value_cells(row, found == event.values.end() ? nullptr : &found->second, channel, format);
    }
    if (format == Format::jsonl) {
      row.push_back(event.nodes.empty() ? Datum{}
                                        : json_object({event.nodes.begin(), event.nodes.end()}));
      return row;
    }
    for (const Field& field : schema.fields) {
      const auto found = event.nodes.find(field.name);
      row.push_back(found == event.nodes.end() ? Datum{} : Datum{found->second});
    }
    return row;
  }

  [[nodiscard]] Cells cells(const Hit& hit) const { return cells(hit.event); }
  static std::string rounded(double score) { return three_decimals(score); }

  Format format;
  const Schema& schema;
  Zone zone{schema};
};

}  // namespace stemdb::tools
