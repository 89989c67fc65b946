#include "tools/output/results.h"

#include "io/text/text.h"
#include "tools/output/event_layout.h"

namespace stemdb::tools {
namespace {

// As EventLayout.
struct NodeLayout {
  [[nodiscard]] Names names() const {
    Names names = extent_names("_id");
    names.insert(names.end(), {"_first", "_last"});
    return names;
  }

  [[nodiscard]] Cells cells(const Node& node) const {
    Cells row = extent_cells(node.id, node.events, node.extents);
    for (const Time time : {node.first, node.last}) row.emplace_back(time_cell(time, zone, format));
    return row;
  }

  [[nodiscard]] Cells cells(const NodeHit& hit) const { return cells(hit.node); }
  static std::string rounded(double score) { return fmt::format("{:.4f}", score); }

  [[nodiscard]] Names extent_names(std::string id) const {
    Names names{std::move(id), "_events"};
    names.insert(names.end(), field.channels.begin(), field.channels.end());
    return names;
  }

  [[nodiscard]] Cells extent_cells(Datum id, std::uint64_t events, const Extents& extents) const {
    Cells row{std::move(id), events};
    for (const std::string& name : field.channels) {
      const auto found = extents.find(name);
      row.emplace_back();
      if (found == extents.end()) continue;
      row.back() = extent_cell(found->second, schema.find_channel(name), zone, format);
    }
    return row;
  }

  Format format;
  const Schema& schema;
  const Field& field;
  Zone zone{schema};
};

// Its last column names the store.
struct FleetLayout : EventLayout {
  [[nodiscard]] Names names() const {
    Names names = EventLayout::names();
    names.emplace_back("_store");
    return names;
  }

  [[nodiscard]] Cells cells(const FleetHit& hit) const {
    Cells row = EventLayout::cells(hit);
    row.emplace_back(hit.store);
    return row;
  }
};

template <typename Layout, typename Hits>
void print_ranked(const Layout& layout, const Hits& hits, bool explain) {
  Names names = layout.names();
  names.insert(names.begin() + 1, "_score");
  if (explain) names.emplace_back("_explain");
  Printer printer{layout.format, names};
  for (const auto& hit : hits) {
    Cells row = layout.cells(hit);
    row.insert(row.begin() + 1, layout.format == Format::table ? Datum{Layout::rounded(hit.score)}
                                                               : Datum{hit.score});
    if (explain) row.push_back(matches_cell(hit.matches, layout.format));
    printer.add(row);
  }
  printer.finish("no hits");
}

}  // namespace

void print_events(Format format, const Schema& schema, const std::function<bool(Event&)>& next) {
  const EventLayout layout{format, schema};
  Printer printer{format, layout.names()};
  for (Event event; next(event);) printer.add(layout.cells(event));
  printer.finish("no events");
}

void print_hits(Format format, const Schema& schema, const std::vector<Hit>& hits, bool explain) {
  print_ranked(EventLayout{format, schema}, hits, explain);
}

void print_hits(Format format, const Schema& schema, const std::vector<FleetHit>& hits,
                bool explain) {
  print_ranked(FleetLayout{{format, schema}}, hits, explain);
}

void print_nodes(Format format, const Schema& schema, std::string_view field,
                 const std::function<std::vector<Node>()>& next_page) {
  const NodeLayout layout{format, schema, *schema.find_field(field)};
  std::vector<Node> page = next_page();  // Before the header, in case the question is refused.
  Printer printer{format, layout.names()};
  for (; !page.empty(); page = next_page()) {
    for (const Node& node : page) printer.add(layout.cells(node));
  }
  printer.finish();
}

void print_hits(Format format, const Schema& schema, std::string_view field,
                const std::vector<NodeHit>& hits, bool explain) {
  print_ranked(NodeLayout{format, schema, *schema.find_field(field)}, hits, explain);
}

void print_completion(Format format, const Schema& schema, std::string_view field,
                      const Completion& completion) {
  const NodeLayout layout{format, schema, *schema.find_field(field)};
  std::string ids =
      fmt::to_string(fmt::join(completion.nodes, format == Format::jsonl ? "," : "|"));
  if (format != Format::csv) ids = format == Format::jsonl ? '[' + ids + ']' : io::shorten(ids, 30);
  Printer printer{format, layout.extent_names("_ids")};
  if (!completion.nodes.empty()) {
    printer.add(layout.extent_cells(Formatted{ids}, completion.events, completion.extents));
  }
  printer.finish("no node is like that");
}

std::string describe(const Contents& contents) {
  std::string text = io::counted(contents.events, "event");
  const auto add = [&](std::uint64_t count, std::string_view noun) {
    if (count != 0) text += ", " + io::counted(count, noun);
  };
  add(contents.labels, "label");
  add(contents.nodes, "node");
  add(contents.scripts, "script");
  add(contents.episodes, "episode");
  add(contents.mems, "mem");
  return text;
}

}  // namespace stemdb::tools
