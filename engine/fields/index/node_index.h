// A tree over a field's nodes that finds the few which can match an input.
//
// A leaf holds the lanes of its nodes. A page above holds the fuzzy OR (the maximum, lane by lane)
// of each page below, and |x ^ w| for that is at least what any node under it reaches. So one
// kernel serves every level. Learning never has to touch the upper levels: see lanes.h.
// Only leaves have sketches.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/fields/index/field_pages.h"
#include "engine/fields/index/index_page.h"

namespace stemdb::engine::fields {

/// A node and its place in the tree. The place holds until the next insertion or removal.
struct Candidate {
  NodeId node = 0;
  std::uint32_t page = 0;
  std::uint32_t entry = 0;
};

class NodeIndex {
 public:
  /// The arguments must outlive this object.
  NodeIndex(FieldPages& pages, Radii radii, const query::Kernels& kernels)
      : pages_(pages), radii_(radii), kernels_(kernels) {}

  /// Every node that matches, and some that do not, in no order. Valid until the next call.
  std::span<const Candidate> search(const Probe& probe);

  /// Call it before the header counts the node as live.
  void insert(NodeId node, const NodeKey& key);
  void update(const Candidate& place, const NodeKey& key);

  using LaneTest = std::function<bool(std::span<const float> above)>;
  /// Leaves no trace of the nodes, which ascend. It visits the pages whose lanes `may_hold` one.
  void remove(std::span<const NodeId> gone, const LaneTest& may_hold);

 private:
  struct Entry {
    std::uint32_t target;
    NodeKey key;
  };

  const NodeIndexPage& read(std::uint32_t page) { return pages_.index.read(page); }
  std::uint32_t add_page(NodeIndexPage page);
  bool belongs_last(const NodeKey& key);
  std::optional<Entry> insert_under(std::uint32_t page, NodeId node, const NodeKey& key,
                                    Radii radii);
  std::optional<Entry> add_entry(std::uint32_t page, std::uint32_t target, const NodeKey& key,
                                 Radii radii);
  bool prune(std::uint32_t page, std::span<const NodeId> gone, const LaneTest& may_hold);

  FieldPages& pages_;
  Radii radii_;
  const query::Kernels& kernels_;
  std::vector<std::uint32_t> pending_;
  std::vector<Candidate> found_;
};

}  // namespace stemdb::engine::fields
