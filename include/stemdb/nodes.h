// The nodes that a fusion ART field has learned. docs/learning.md explains them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "stemdb/cue.h"
#include "stemdb/cursor.h"
#include "stemdb/export.h"
#include "stemdb/reader.h"

namespace stemdb {

namespace engine::fields {
class FieldReader;
}

struct WeightedLabel {
  std::string label{};
  double weight = 1;  ///< Above 0, and at most 1.

  bool operator==(const WeightedLabel&) const = default;
};

/// Heaviest first, then by label. An earlier field's labels are its node ids in decimal.
using WeightedLabels = std::vector<WeightedLabel>;
/// One range per part of a number, vector or bits channel.
using Box = std::vector<Range>;

/// What a node covers of one channel, in the channel's units. `time` gives an Interval and
/// `time_of_day` a ClockTerm.
using Extent = std::variant<WeightedLabels, Box, Interval, ClockTerm>;
/// By channel. One that no member had is left out.
using Extents = std::map<std::string, Extent, std::less<>>;

struct Node {
  NodeId id = 0;
  std::uint64_t events = 0;  ///< How many it has learned from.
  Time first{};              ///< The earliest of their times.
  Time last{};               ///< The latest.
  Extents extents{};

  bool operator==(const Node&) const = default;
};

struct NodeHit {
  double score = 0;  ///< The choice function, divided by the sum of the cued channels' weights.
  Node node{};
  std::vector<Match> matches{};  ///< The scored terms in the field's order, then the filters.
};

/// The rest of a pattern, read from the nodes that a cue activates.
struct Completion {
  std::vector<NodeId> nodes{};  ///< Ascending. Empty if no node is like the cue at all.
  std::uint64_t events = 0;
  /// Covers all those nodes. A label's weight is its mean over their events.
  Extents extents{};
};

/// One field as it was when this object was made, which like a Snapshot should not be kept for long
/// beside a writer. Cheap to copy, and safe to share between threads.
///
/// A cue may name the field's channels, and those of the earlier fields that it takes as input.
class STEMDB_API Nodes {
 public:
  /// Throws not_found if the schema has no such field.
  Nodes(const Reader& reader, std::string_view field);

  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] std::optional<Node> get(NodeId id) const;
  /// Up to `limit` nodes in order of id, starting at `from`, that pass every term of `where`.
  [[nodiscard]] std::vector<Node> list(NodeId from = 0,
                                       std::size_t limit = std::numeric_limits<std::size_t>::max(),
                                       const Cue& where = {}) const;
  /// The node's members in time order. Throws not_found if there is no such node.
  [[nodiscard]] Cursor events(NodeId id) const;

  /// The best nodes by the choice function. Equal scores go to the node with more events, then the
  /// older, so a cue of filters alone lists what is usual. `distinct` and `apart` are refused.
  [[nodiscard]] std::vector<NodeHit> recall(const Cue& cue) const;

  /// Reads out the nodes that tie for the best score, and all others whose extents hold the cue.
  [[nodiscard]] Completion complete(const Cue& cue) const;

  /// For recall through the hierarchy: a cue for events, in which the terms on this field's
  /// channels have become one term that names the nodes they activate, as in complete().
  [[nodiscard]] Cue lift(const Cue& cue) const;

 private:
  std::shared_ptr<const engine::fields::FieldReader> field_;
};

}  // namespace stemdb
