// A field's nodes and search tree as plain data, and their form on disk.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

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

struct NodeIndexPage {
  static constexpr std::size_t capacity = 32;

  std::uint32_t height = 0;  ///< At 0 the entries are nodes; above, pages.
  std::vector<std::uint32_t> entries{};
  std::vector<float> weights{};  ///< Lane by lane, `capacity` to a lane.
};

Bytes encode(const FieldHeader& header);
Bytes encode(const NodePage& page);
Bytes encode(const NodeIndexPage& page);

/// These throw damaged for a malformed record.
void decode(const Record& record, FieldHeader& header);
void decode(const Record& record, NodePage& page);
void decode(const Record& record, NodeIndexPage& page);

}  // namespace stemdb::storage
