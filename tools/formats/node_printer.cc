#include "tools/formats/node_printer.h"

#include <fmt/format.h>

#include "tools/cli/console.h"
#include "tools/formats/csv_cell.h"
#include "tools/formats/event_printer.h"
#include "tools/formats/extent_text.h"
#include "tools/formats/json_writer.h"
#include "tools/formats/text.h"

namespace stemdb::tools {
namespace {

std::string matches_cell(const std::vector<Match>& matches, Format format) {
  if (format == Format::jsonl) return json_matches(matches);
  if (format == Format::table) return describe_matches(matches);
  std::string cell;
  append_csv_text(cell, describe_matches(matches));
  return cell;
}

std::string ids_cell(const std::vector<NodeId>& ids, Format format) {
  if (format == Format::jsonl) return fmt::format("[{}]", fmt::join(ids, ","));
  const std::string all = fmt::to_string(fmt::join(ids, "|"));
  return format == Format::table ? shorten(all, 30) : all;
}

}  // namespace

NodePrinter::NodePrinter(Format format, Schema schema, std::string_view field, Rows rows)
    : format_(format),
      schema_(std::move(schema)),
      zone_(schema_),
      rows_(rows),
      channels_(schema_.find_field(field)->channels),
      columns_(header()),
      table_(columns_) {
  if (format_ == Format::csv) print_csv_header(columns_);
}

std::vector<std::string> NodePrinter::header() const {
  std::vector<std::string> names{rows_ == Rows::completions ? "_ids" : "_id"};
  if (rows_ == Rows::hits || rows_ == Rows::matches) names.emplace_back("_score");
  names.emplace_back("_events");
  names.insert(names.end(), channels_.begin(), channels_.end());
  if (rows_ != Rows::completions) names.insert(names.end(), {"_first", "_last"});
  if (rows_ == Rows::matches) names.emplace_back("_explain");
  return names;
}

void NodePrinter::add_node(const Node& node, const NodeHit* hit) {
  std::vector<std::string> cells{std::to_string(node.id)};
  if (hit != nullptr) {
    cells.push_back(format_ == Format::table ? fmt::format("{:.4f}", hit->score)
                                             : fmt::format("{}", hit->score));
  }
  cells.push_back(std::to_string(node.events));
  append_extents(cells, node.extents);
  for (const Time time : {node.first, node.last}) {
    cells.push_back(format_ == Format::jsonl ? json_string(zone_.format(time))
                                             : zone_.format(time));
  }
  if (hit != nullptr && rows_ == Rows::matches)
    cells.push_back(matches_cell(hit->matches, format_));
  print_row(std::move(cells));
}

void NodePrinter::add(const Completion& completion) {
  std::vector cells{ids_cell(completion.nodes, format_), std::to_string(completion.events)};
  append_extents(cells, completion.extents);
  print_row(std::move(cells));
}

void NodePrinter::append_extents(std::vector<std::string>& cells, const Extents& extents) const {
  for (const std::string& name : channels_) {
    const auto found = extents.find(name);
    cells.push_back(found == extents.end()
                        ? ""
                        : extent_text(found->second, schema_.find_channel(name), zone_, format_));
  }
}

// The cells are already in the format, and an empty one has no value.
void NodePrinter::print_row(std::vector<std::string> cells) {
  if (format_ == Format::table) return table_.add(std::move(cells));
  if (format_ == Format::csv) return print(fmt::format("{}\n", fmt::join(cells, ",")));
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!cells[i].empty()) line += (i == 0 ? '{' : ',') + json_string(columns_[i]) + ':' + cells[i];
  }
  print(line + "}\n");
}

}  // namespace stemdb::tools
