// What a reconstruction is conditioned on, and the source of each value that it gives.
#pragma once

#include <vector>

#include "engine/episodes/model/inference.h"

namespace stemdb::engine::episodes {

struct Belief {
  LabelCode code = no_label;
  double probability = 0;
  Recalled::Source source = Recalled::Source::inferred;
};

/// An episode's mems, after those that are only assumed: where both speak, the real one counts.
class Facts {
 public:
  Facts(const Script& script, const storage::Episode& episode)
      : script_(script), guessed_goals_(episode.guessed_goals), mems_(episode.mems) {}

  /// The model says whether `mem` is `inside` the episode, and which others it `overlaps`.
  void assume(const Mem& mem, bool inside, const auto& overlaps) {
    require(inside, "an assumption lies outside the episode");
    for (const Mem& other : mems_) {
      require(!overlaps(other) || other.variable != mem.variable || other.code == mem.code,
              "an assumption contradicts a mem or another assumption");
    }
    mems_.insert(mems_.begin(), mem);
    ++assumed_;
  }

  [[nodiscard]] const std::vector<Mem>& mems() const { return mems_; }

  /// `mem` is one of mems().
  [[nodiscard]] Belief stated(const Mem& mem) const {
    if (&mem < mems_.data() + assumed_) return {mem.code, 1, Recalled::Source::assumed};
    const bool guessed = guessed_goals_ && mem.variable < script_.levels();
    return {mem.code, 1, guessed ? Recalled::Source::guessed : Recalled::Source::remembered};
  }

  [[nodiscard]] Belief inferred(std::size_t variable, Guess guess) const {
    return {script_.alphabets[variable][guess.value], guess.probability};
  }

 private:
  const Script& script_;
  bool guessed_goals_;
  std::vector<Mem> mems_;
  std::size_t assumed_ = 0;
};

}  // namespace stemdb::engine::episodes
