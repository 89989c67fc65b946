// Stretches of steps, ranked by their loss in a tournament, so that a change costs no full scan.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/episodes/steps/posterior.h"

namespace stemdb::engine::episodes {

class Ranking {
 public:
  struct Entry {
    StepRange steps;
    double loss = 0;
    std::size_t open_steps = 0;  ///< Without any, it takes no part.
  };

  /// The stretches follow each other from step 0, without holes.
  explicit Ranking(const std::vector<StepRange>& stretches);

  void set(std::size_t step, double loss, bool open);
  /// Up to `count` stretches, from the largest loss down. Ties go to the earlier.
  std::vector<Entry> top(std::size_t count);

 private:
  struct Step {
    double loss = 0;
    std::uint32_t entry = 0;
    bool open = false;
  };

  void replay(std::size_t first, std::size_t last);

  std::vector<Step> steps_;
  std::vector<Entry> entries_;  // Padded to a power of two.
  // Node n holds the winner of nodes 2n and 2n + 1. The second half holds the entries themselves.
  std::vector<std::uint32_t> winners_;
  std::size_t first_changed_ = 0;  // Of the entries, since the last top().
  std::size_t last_changed_ = 0;
};

}  // namespace stemdb::engine::episodes
