// A field's nodes and search tree as plain data, and their form on disk.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "storage/derived/sketch_codes.h"
#include "storage/records/record.h"

namespace stemdb::storage {

struct FieldHeader {
  std::uint32_t next_node = 0;
  std::uint32_t live_nodes = 0;
  std::uint32_t next_index_page = 0;
  std::uint32_t root_page = 0;  ///< Meaningless while there is no live node.
  std::vector<double> scales{};
  std::vector<double> origins{};  ///< Of the search tree's lanes, in scales. NaN until needed.
  /// The sum of the nodes' events. Format 1 does not have it.
  std::optional<std::uint64_t> members = 0;
  bool sketched = false;  ///< Wide channels have sketches in the leaves, and few lanes.
  bool rounded = false;   ///< The unit vectors of wide float32 channels are rounded to float32.
  /// Some node was copied in that its field could not have learned, or in format 1 may have been.
  bool outsized = false;
};

struct NodeLabel {
  std::uint32_t channel = 0;  ///< Its position in the field.
  std::uint32_t code = 0;
  double weight = 0;
};

struct NodeRecord {
  std::uint64_t events = 0;  ///< 0 for a node that was removed, which holds nothing else.
  std::int64_t first = 0;
  std::int64_t last = 0;
  std::vector<double> bounds{};     ///< Two for each part of each channel.
  std::vector<NodeLabel> labels{};  ///< By channel, then code.
};

/// Nodes with consecutive ids.
struct NodePage {
  static constexpr std::size_t capacity = 32;

  /// Such a page is not stored.
  [[nodiscard]] bool is_spent() const {
    return nodes.size() == capacity &&
           std::ranges::all_of(nodes, [](const NodeRecord& node) { return node.events == 0; });
  }

  std::vector<NodeRecord> nodes{};
};

/// One wide channel of a leaf's nodes.
struct LeafSketches {
  std::uint32_t unseen = 0;            ///< A bit for each entry.
  SketchCodes sums{};                  ///< Axis by axis, the page's `capacity` to an axis.
  std::vector<std::uint32_t> sizes{};  ///< These three go entry by entry.
  SketchCodes corners{};
  SketchCodes widths{};  ///< Empty if all are 0.

  bool operator==(const LeafSketches&) const = default;
};

struct NodeIndexPage {
  static constexpr std::size_t capacity = 32;

  std::uint32_t height = 0;  ///< At 0 the entries are nodes; above, pages.
  std::vector<std::uint32_t> entries{};
  std::vector<float> weights{};          ///< Lane by lane, `capacity` to a lane.
  std::vector<LeafSketches> sketches{};  ///< None above the leaves.

  bool operator==(const NodeIndexPage&) const = default;
};

Bytes encode(const FieldHeader& header);
Bytes encode(const NodePage& page);
Bytes encode(const NodeIndexPage& page);

/// These throw damaged for a malformed record.
void decode(const Record& record, FieldHeader& header);
void decode(const Record& record, NodePage& page);
void decode(const Record& record, NodeIndexPage& page);
/// One node of a page. Past the page's end, it is as if removed.
void decode(const Record& record, std::size_t position, NodeRecord& node);

}  // namespace stemdb::storage
