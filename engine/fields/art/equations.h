// Fusion ART's choice, match and learning rules for one node, in double precision.
#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <span>

#include "engine/fields/art/layout.h"
#include "query/source/zone.h"
#include "storage/derived/node_records.h"

namespace stemdb::engine::fields {

inline constexpr auto day_length = static_cast<double>(query::micros_per_day);

using storage::NodeLabel;
using storage::NodeRecord;

/// Two bounds for each part of the slot: see Shape.
inline const double* bounds_of(const NodeRecord& node, const Slot& slot) {
  return node.bounds.data() + 2 * slot.first_part;
}

/// Whether any of the node's members had the channel.
inline bool has_seen(const NodeRecord& node, const Slot& slot) {
  return !std::isnan(*bounds_of(node, slot));
}

std::span<const NodeLabel> labels_of(const NodeRecord& node, const Slot& slot);

/// `value`, or for an angle the turn of it that lies nearest the middle of that part's bounds.
double nearest_turn(const Slot& slot, std::size_t part, const double* bounds, double value);

/// For a place: the metres in a degree of each part, where that is most between these latitudes.
std::array<double, 2> metres_per_degree(double south, double north);

/// How far clockwise `to` lies from `from`, from 0 up to a day. Both are times of day.
double clockwise(double from, double to);

/// A node that has seen no channel.
NodeRecord blank_node(const Layout& layout);

/// The choice function T, or nothing if a channel fails its vigilance.
std::optional<double> choice_if_matching(const Layout& layout, const NodeRecord& node,
                                         const Input& input);

/// Moves the node's weights towards the input. Returns false if none of them changed.
bool learn(const Layout& layout, NodeRecord& node, const Input& input);

/// Whether the node holds more than learning allows, as one from an edited archive may.
bool is_outsized(const Layout& layout, const NodeRecord& node);

using LabelTest = std::function<bool(const Slot& slot, std::uint32_t code)>;

/// Takes the labels that `is_gone` picks from a node. Returns whether there were any.
bool forget_labels(const Layout& layout, NodeRecord& node, const LabelTest& is_gone);

}  // namespace stemdb::engine::fields
