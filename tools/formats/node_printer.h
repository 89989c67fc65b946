// A field's nodes on standard output, in the format that the user chose.
#pragma once

#include <string>
#include <vector>

#include "stemdb/nodes.h"
#include "stemdb/syntax.h"
#include "tools/formats/record_printer.h"

namespace stemdb::tools {

class NodePrinter {
 public:
  /// Which kind of row add() will be given. `matches` are hits with how each term matched.
  enum class Rows { nodes, hits, matches, completions };

  /// The schema has the field.
  NodePrinter(Format format, Schema schema, std::string_view field, Rows rows);

  void add(const Node& node) { add_node(node, nullptr); }
  void add(const NodeHit& hit) { add_node(hit.node, &hit); }
  void add(const Completion& completion);
  void finish() { table_.finish(); }

 private:
  [[nodiscard]] std::vector<std::string> header() const;
  void add_node(const Node& node, const NodeHit* hit);
  void append_extents(std::vector<std::string>& cells, const Extents& extents) const;
  void print_row(std::vector<std::string> cells);

  Format format_;
  Schema schema_;
  Zone zone_;
  Rows rows_;
  std::vector<std::string> channels_;
  std::vector<std::string> columns_;
  Table table_;
};

}  // namespace stemdb::tools
