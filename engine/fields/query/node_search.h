// Finds the nodes that may answer a cue, by descending a field's tree best first.
#pragma once

#include <functional>
#include <span>

#include "engine/fields/query/field_reader.h"
#include "engine/fields/query/node_term.h"

namespace stemdb::engine::fields {

struct NodeSearch {
  std::span<const NodeTerm> terms{};
  double least_score = 0;
  /// How much work the descent may take, in scans of the field. After that it scans the rest.
  double patience = 0.5;
};

/// Returns the least score that is still of use.
using NodeVisitor = std::function<double(NodeId id, const NodeRecord& node)>;

/// Visits every node that is of use and some others, once each and in no order. Among them are all
/// that meet every term, whatever they score, since their ceiling is the highest that there is.
void search_nodes(const FieldReader& field, const NodeSearch& search, const NodeVisitor& visit);

}  // namespace stemdb::engine::fields
