// Codes nodes and inputs as the single-precision weights that the resonance kernel scans.
//
// Each axis has two lanes, (low, -high) for a node and (v, -v) for an input: complement coding
// without the constant, so no range is needed. The coding never rejects a node that matches. And
// since a node only ever becomes harder to match, the lanes it had earlier never reject it either.
#pragma once

#include <span>
#include <vector>

#include "engine/fields/art/equations.h"
#include "query/kernels/kernels.h"

namespace stemdb::engine::fields {

/// In both lanes of an axis, it lets every input pass.
inline constexpr float any_value = 1e31F;

/// An input in lanes, with a group for each channel that can reject a node.
struct Probe {
  std::vector<float> lanes{};
  std::vector<query::LaneGroup> groups{};
};

class Lanes {
 public:
  /// `origins` has one entry per part, and gets a value where it is NaN when one is first needed.
  /// Both arguments must outlive this object.
  Lanes(const Layout& layout, std::span<double> origins);

  /// For each axis, about how far a matching node can lie from an input.
  [[nodiscard]] const std::vector<float>& radii() const { return radii_; }

  void encode(const Input& input, Probe& probe);
  void encode(const NodeRecord& node, std::vector<float>& lanes);

  /// Whether the lanes of a page could stand above those of an entry in it.
  [[nodiscard]] bool may_cover(std::span<const float> above, std::span<const float> below) const;

 private:
  struct Band {
    const Slot* slot;
    query::LaneGroup group;
  };

  void encode_box(const Slot& slot, std::size_t part, double low, double high, double outwards,
                  float* lanes);

  std::span<double> origins_;
  std::vector<Band> bands_;  // Narrowest first, so that the kernel gives up early.
  std::vector<float> radii_;
  std::vector<std::uint32_t> codes_;
};

}  // namespace stemdb::engine::fields
