// Changes one field within one write.
#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "engine/fields/art/equations.h"
#include "engine/fields/index/node_index.h"
#include "engine/write/draft.h"

namespace stemdb::engine::fields {

struct Resonance {
  NodeId node = no_node;
  bool novel = false;
};

/// Some of a node's members.
struct Tally {
  std::uint64_t events = 0;
  std::int64_t first = std::numeric_limits<std::int64_t>::max();
  std::int64_t last = std::numeric_limits<std::int64_t>::min();

  void add(std::int64_t time) {
    ++events;
    first = std::min(first, time);
    last = std::max(last, time);
  }
};

/// How a deletion leaves a node. Events that were dropped on consolidation count only if deleted.
struct Recount {
  std::uint64_t deleted = 0;
  Tally stored{};
};

/// It holds changed pages until flush() or until they outgrow its memory, and shares nothing with
/// any other write. Any change may checkpoint the draft's records.
class Learner {
 public:
  static constexpr std::size_t default_memory = std::size_t{64} << 20;

  /// For the schema's field of that position. The draft must outlive this object.
  Learner(Draft& draft, std::size_t field, std::size_t memory = default_memory);
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// Gives no_node if the input has none of the field's channels.
  Resonance learn(const Input& input, std::int64_t time);

  /// Removes the nodes that have no member left. The others keep their weights.
  void recount(const std::map<NodeId, Recount>& recounts);

  /// Gives the next id to a node that was learned elsewhere, or that was removed.
  NodeId adopt(NodeRecord node);
  /// Takes the labels that `is_gone` picks from every node.
  void forget_labels(const LabelTest& is_gone);

  void flush() { pages_.flush(); }

 private:
  void complete_header();
  std::optional<Candidate> compete(const Input& input);
  NodeId add_node(const Input& input, std::int64_t time);
  NodeId enter(NodeRecord node);
  void index_node(NodeId id);
  /// Modulo 2^64.
  void add_members(std::uint64_t count) {
    pages_.header.members = pages_.header.members.value_or(0) + count;
  }

  Layout layout_;
  FieldPages pages_;
  Lanes lanes_;  // It needs the layout as the pages leave it.
  NodeIndex index_;
  Probe probe_;
  NodeKey key_;
};

}  // namespace stemdb::engine::fields
