// Operations on one page of the tree of nodes, and the heuristics that keep the tree selective.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "engine/fields/art/lanes.h"
#include "query/kernels/kernels.h"
#include "storage/derived/node_records.h"

namespace stemdb::engine::fields {

using storage::NodeIndexPage;
/// As Lanes::radii().
using Radii = std::span<const float>;

inline constexpr std::size_t page_width = NodeIndexPage::capacity;
static_assert(page_width == query::resonance_width);

/// Unlike std::max, compilers vectorise this form.
template <class Real>
Real positive_part(Real x) {
  return (x + std::abs(x)) / 2;
}

/// One lane of all entries.
inline const float* row_of(const NodeIndexPage& page, std::size_t lane) {
  return &page.weights[lane * page_width];
}

NodeIndexPage empty_page(std::uint32_t height, std::size_t lanes);

std::vector<float> lanes_of(const NodeIndexPage& page, std::size_t entry);
void set_lanes(NodeIndexPage& page, std::size_t entry, std::span<const float> lanes);

/// Above the leaves, keys have no sketches.
NodeKey key_of(const NodeIndexPage& page, std::size_t entry);
void set_key(NodeIndexPage& page, std::size_t entry, const NodeKey& key);
void append_entry(NodeIndexPage& page, std::uint32_t target, const NodeKey& key);

/// A bit for each entry.
inline std::uint32_t all_entries(const NodeIndexPage& page) {
  return (std::uint64_t{1} << page.entries.size()) - 1;
}
/// A bit for each entry under which a node may match.
std::uint32_t entries_matching(const NodeIndexPage& page, const Probe& probe,
                               const query::Kernels& kernels);
query::SketchedBoxes boxes_of(const storage::LeafSketches& sketches);

/// The maximum of each lane over the entries, of which there must be one.
std::vector<float> envelope(const NodeIndexPage& page);
bool covers(const NodeIndexPage& page, std::size_t entry, std::span<const float> lanes);
void widen(NodeIndexPage& page, std::size_t entry, std::span<const float> lanes);

/// The distance between the middles of two nodes, summed over the axes.
double radii_between(std::span<const float> a, std::span<const float> b, Radii radii);

/// The entry for which taking in `lanes` adds least to the volume of inputs that must visit it.
/// Without radii, the last.
std::size_t choose_entry(const NodeIndexPage& page, std::span<const float> lanes, Radii radii);

/// Cuts a full page across the axis where it spans the most radii, and returns the upper part.
/// Without radii that is the last entry alone, so that pages fill up one after the other.
NodeIndexPage split(NodeIndexPage& page, Radii radii);

}  // namespace stemdb::engine::fields
