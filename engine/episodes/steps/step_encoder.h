// Chooses the mems from which a script best recalls an episode's steps.
#pragma once

#include <optional>
#include <vector>

#include "engine/episodes/model/model.h"
#include "engine/episodes/steps/posterior.h"
#include "engine/episodes/steps/ranking.h"

namespace stemdb::engine::episodes {

/// The chain and the translated target must outlive it.
class StepEncoder {
 public:
  /// Starts with a mem for every run that the script never saw.
  StepEncoder(const Chain& chain, const Trace& target);

  /// Adds mems until the recipe is met.
  void follow(const Recipe& recipe);

  /// The mem that the rule would add next, if any is left. With `errors_only`, only mems that
  /// correct an error are considered.
  std::optional<Mem> choose(Recipe::Rule rule, bool errors_only = false);
  void add(Mem mem);

  [[nodiscard]] const std::vector<Mem>& mems() const { return mems_; }
  /// The sum of -ln P(target value | mems) over all steps and variables.
  [[nodiscard]] double loss() const { return loss_; }
  [[nodiscard]] bool is_exact() const { return errors_ == 0; }

 private:
  [[nodiscard]] double surprise(std::size_t step, std::size_t variable) const;
  void rank(Recipe::Rule rule, bool errors_only);
  void update_rank(std::size_t step, std::size_t variable);
  double drop_with(const Mem& mem);
  void score(StepRange range);

  const Chain* chain_;
  const Trace* target_;
  std::vector<Mem> mems_;
  Posterior posterior_;
  std::vector<double> losses_;       // By step, then variable.
  std::vector<std::uint8_t> wrong_;  // Likewise.
  double loss_ = 0;
  std::size_t errors_ = 0;
  // For each variable, the mems that the last call of choose() had to choose from.
  std::vector<Ranking> rankings_;
  Recipe::Rule ranked_rule_{};
  bool ranked_errors_only_ = false;
};

}  // namespace stemdb::engine::episodes
