// A cue put to the nodes of one field, and by way of it to the fields that it takes as input.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/fields/query/field_reader.h"
#include "engine/fields/query/node_search.h"
#include "stemdb/cue.h"

namespace stemdb::engine::fields {

class NodeQuery {
 public:
  /// Throws unless the field can answer the cue. Terms on the channels of earlier fields are put to
  /// those first. The field must outlive this object.
  NodeQuery(const FieldReader& field, const Cue& cue);

  /// Nothing if the node fails a filter, a vigilance or the minimum score, or scores 0.
  [[nodiscard]] std::optional<double> score(const NodeRecord& node) const;
  [[nodiscard]] std::vector<Match> matches(const NodeRecord& node) const;

  /// For the nodes to which score() gives a value.
  [[nodiscard]] NodeSearch search() const { return {terms_, min_score_}; }

  /// The nodes that tie for the best score and those that hold the cue, ascending.
  [[nodiscard]] std::vector<NodeId> activate() const;

 private:
  void add_term(const Slot& slot, NodeTerm::Pattern pattern, const Cue& cue);
  void add_filter(const Term& filter);
  [[nodiscard]] const Slot& slot_for(const std::string& channel) const;

  const FieldReader& field_;
  std::vector<NodeTerm> terms_;  // The scored ones in the field's order, then the filters.
  double total_weight_ = 0;
  double min_score_;
};

/// Adds a term on `field` that names the nodes which `below` activates in it. If `below` sets a
/// vigilance, so does the term.
void add_activation(Cue& cue, const FieldReader& field, const Cue& below);

/// The channel itself if the field takes it, or else the first of its input fields that answers for
/// it. Empty if there is neither.
std::string_view route_to(const Schema& schema, const Field& field, std::string_view channel);

/// Moves the scored terms on the channels that `wanted` picks into a cue of their own, with those
/// channels' weights, vigilances and scales.
Cue take_terms(Cue& cue, const std::function<bool(std::string_view)>& wanted);

}  // namespace stemdb::engine::fields
