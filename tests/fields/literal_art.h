// Fusion ART as the equations are written: dense vectors in [0, 1], complement coding, and a search
// that resets failed nodes one at a time. It shares no code with the library.
#pragma once

#include <optional>
#include <vector>

#include "stemdb/event.h"
#include "stemdb/schema.h"

namespace stemdb::testing {

class LiteralArt {
 public:
  using Activity = std::vector<double>;  ///< Empty for a missing channel.

  /// Numbers must lie from 0 to their scale, times from `epoch` to one time scale later, and labels
  /// must be small numbers in decimal. The zone must be UTC.
  LiteralArt(Schema schema, Field field, Time epoch);

  /// Takes earlier fields' nodes from `event.nodes`.
  std::optional<NodeId> learn(const Event& event);

  /// T for every node, with the event as the cue.
  [[nodiscard]] std::vector<double> choices(const Event& cue) const;

  /// By node, then channel. For `time_of_day`, the start and the length of the arc in days.
  [[nodiscard]] const std::vector<std::vector<Activity>>& weights() const { return nodes_; }

 private:
  struct Norms {
    double overlap, weights, match;
  };

  [[nodiscard]] Activity code(const Event& event, const std::string& name) const;
  [[nodiscard]] std::vector<Activity> code(const Event& event) const;
  [[nodiscard]] Norms norms(std::size_t k, const Activity& x, const Activity& w) const;
  [[nodiscard]] bool matches(std::size_t j, const std::vector<Activity>& input) const;
  void update(std::size_t j, const std::vector<Activity>& input);

  Schema schema_;
  Field field_;
  Time epoch_;
  std::vector<std::vector<Activity>> nodes_;
};

}  // namespace stemdb::testing
