// Operations on one page of the tree of nodes, and the heuristics that keep the tree selective.
#pragma once

#include <span>
#include <vector>

#include "query/kernels/kernels.h"
#include "storage/derived/node_records.h"

namespace stemdb::engine::fields {

using storage::NodeIndexPage;

inline constexpr std::size_t page_width = NodeIndexPage::capacity;
static_assert(page_width == query::resonance_width);

NodeIndexPage empty_page(std::uint32_t height, std::size_t lanes);

std::vector<float> lanes_of(const NodeIndexPage& page, std::size_t entry);
void set_lanes(NodeIndexPage& page, std::size_t entry, std::span<const float> lanes);
void append_entry(NodeIndexPage& page, std::uint32_t target, std::span<const float> lanes);

/// The maximum of each lane over the entries, of which there must be one.
std::vector<float> envelope(const NodeIndexPage& page);
bool covers(const NodeIndexPage& page, std::size_t entry, std::span<const float> lanes);
void widen(NodeIndexPage& page, std::size_t entry, std::span<const float> lanes);

/// The entry for which taking in `lanes` adds least to the volume of inputs that must visit it.
std::size_t choose_entry(const NodeIndexPage& page, std::span<const float> lanes,
                         std::span<const float> radii);

/// Cuts a full page across the axis where it spans the most radii, and returns the upper part.
NodeIndexPage split(NodeIndexPage& page, std::span<const float> radii);

}  // namespace stemdb::engine::fields
