// Fills an empty field with nodes that were learned elsewhere, and builds their search tree.
#pragma once

#include <optional>
#include <span>

#include "engine/fields/learn/learner.h"

namespace stemdb::engine::upkeep {

class NodeCopier {
 public:
  /// For the schema's field of that position. `scales` and `rounded` are those of the header
  /// that the nodes were learned with. Throws invalid_argument unless the scales fit the field.
  NodeCopier(Draft& draft, std::size_t field, std::span<const double> scales, bool rounded);

  [[nodiscard]] NodeId next_id() const { return next_id_; }
  /// A node without events only uses up its id. Throws invalid_argument if it does not fit.
  void add(storage::NodeRecord node);
  void finish();

 private:
  void start();

  Draft& draft_;
  std::size_t field_;
  fields::Layout layout_;
  std::optional<fields::Learner> learner_;  // A field without nodes has no records.
  NodeId next_id_ = 0;
};

}  // namespace stemdb::engine::upkeep
