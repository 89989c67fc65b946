// Codes nodes and inputs as the single-precision weights that the resonance kernel scans.
//
// Each axis has two lanes, (low, -high) for a node and (v, -v) for an input: complement coding
// without the constant, so no range is needed. The coding never rejects a node that matches. And
// since a node only ever becomes harder to match, the lanes it had earlier never reject it either.
// A slot at vigilance 0 has no lanes. A wide one has a sketch, and axes only for a few sums of its
// parts, which lie no further apart than the parts do.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/fields/art/equations.h"
#include "engine/fields/art/sketch.h"
#include "query/kernels/kernels.h"
#include "stemdb/cue.h"

namespace stemdb::engine::fields {

/// In both lanes of an axis, it lets every input pass.
inline constexpr float any_value = 1e31F;

/// An input in lanes, with a group for each channel that can reject a node.
struct Probe {
  std::vector<float> lanes{};
  std::vector<query::LaneGroup> groups{};
  std::vector<query::LaneGroup> summed_groups{};  ///< Those of sketched slots.
  std::vector<SketchProbe> sketches{};            ///< One for each sketched slot.
};

/// A node as a leaf of the tree holds it.
struct NodeKey {
  std::vector<float> lanes{};
  std::vector<Sketch> sketches{};  ///< One for each sketched slot.

  bool operator==(const NodeKey&) const = default;
};

std::size_t lane_count(const Layout& layout);

class Lanes {
 public:
  /// `origins` has one entry per part, and gets a value where it is NaN when one is first needed.
  /// Both arguments must outlive this object.
  Lanes(const Layout& layout, std::span<double> origins);

  /// For each axis, about how far a matching node can lie from an input.
  [[nodiscard]] const std::vector<float>& radii() const { return radii_; }

  void encode(const Input& input, Probe& probe);
  void encode(const NodeRecord& node, NodeKey& key);

  /// Empty if the slot has no lanes.
  [[nodiscard]] std::optional<query::LaneGroup> group_of(const Slot& slot) const;
  /// A cue in the lanes of one slot. What the two lanes of an axis exceed a node's by is at most
  /// the node's size and its gap from the cue on that axis.
  std::vector<float> of_box(const Slot& slot, const BoxTerm& box);
  static std::vector<float> of_place(const Slot& slot, GeoPoint point);
  static std::vector<float> of_time_of_day(double time_of_day);

  /// Whether the lanes of a page could stand above those of an entry in it.
  [[nodiscard]] bool may_cover(std::span<const float> above, std::span<const float> below) const;

 private:
  struct Band {
    const Slot* slot;
    query::LaneGroup group;
  };

  void encode_box(const Slot& slot, std::size_t part, double low, double high, double outwards,
                  float* lanes);
  void encode_range(const Slot& slot, std::size_t part, double low, double high, double outwards,
                    float* lanes);
  void encode_sums(const Slot& slot, const auto& range_of, double outwards, float* lanes);
  double from_origin(const Slot& slot, std::size_t part, double value, double direction);

  std::span<double> origins_;
  std::vector<Band> bands_;  // Narrowest first, so that the kernel gives up early.
  std::vector<const Slot*> sketched_;
  std::vector<float> radii_;
  std::vector<std::uint32_t> codes_;
};

}  // namespace stemdb::engine::fields
