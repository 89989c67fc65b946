// The best response to one term that any node under an entry of the tree can give.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "engine/fields/index/index_page.h"
#include "engine/fields/query/node_term.h"

namespace stemdb::engine::fields {

/// A page's lanes tell where some point of each node lies, and the vigilance how far a node reaches
/// from there. So it does not hold for a field with outsized nodes.
class TermCeiling {
 public:
  using Responses = std::array<Response, page_width>;

  /// The term and the field must outlive this object.
  TermCeiling(const NodeTerm& term, const FieldReader& field, Lanes& lanes);

  /// Whether it can differ between entries.
  [[nodiscard]] bool is_selective() const { return group_.has_value(); }

  /// For each entry. A node's choice may exceed it by rounding, but its fit never does.
  void bound(const NodeIndexPage& page, Responses& best) const;

 private:
  using Gaps = std::array<double, page_width>;

  void prepare_box(const BoxTerm& box, const Layout& layout, Lanes& lanes);
  void bound_labels(const CodeTerm& codes, const NodeIndexPage& page, Responses& best) const;
  [[nodiscard]] Gaps gaps_by_lanes(query::LaneGroup group, const NodeIndexPage& page) const;
  [[nodiscard]] Gaps gaps_by_sketches(std::size_t sketch, const NodeIndexPage& page) const;

  const NodeTerm* term_;
  const query::Kernels* kernels_;
  std::optional<query::LaneGroup> group_;
  std::vector<float> lanes_;           // The cue's, for that group.
  std::optional<std::size_t> sketch_;  // The slot's place among the sketched ones.
  SketchProbe probe_;
  double parts_ = 1;    // Those that are cued.
  double radius_ = 0;   // How far the cue reaches from its lanes, in the field's scales.
  double stretch_ = 1;  // The least that one of the field's scales comes to in the term's.
};

}  // namespace stemdb::engine::fields
