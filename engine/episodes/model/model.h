// What a model of episodes does. steps/ and clock/ each implement it, and script/memory.cc chooses.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/episodes/model/facts.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

class Chain;

/// The least gain of a mem whose label the script never saw: nothing could infer it again.
inline constexpr float unseen_gain = 10;

/// See RecalledStep, of which this is the form without labels.
struct BelievedStep {
  Time from{};
  Time to{};
  bool timed = false;
  std::vector<Belief> variables{};
};

struct Guessing {
  std::vector<std::uint32_t> routines{};  ///< For each step.
  std::vector<double> trust{};  ///< By probe, then level: the probability of the goal guessed then.
};

/// A model under one script. Its traces are translated. For one thread at a time.
class Model {
 public:
  virtual ~Model() = default;

  /// From the symbols and their times.
  virtual Guessing infer_routines(const Trace& trace, std::span<const Time> probes) = 0;
  /// Sets the episode's mems, anchors and exactness, by its recipe.
  virtual void encode(const Trace& target, storage::Episode& episode) = 0;
  /// Each assumption has a variable, a code, a value and times. With `viterbi`, values are those of
  /// the likeliest sequence of states, and otherwise each is the likeliest by itself. Throws
  /// invalid_argument for an assumption that lies outside the episode or denies a mem.
  virtual std::vector<BelievedStep> reconstruct(const storage::Episode& episode,
                                                std::span<const Mem> assumptions, bool viterbi) = 0;
};

/// In steps/: a hidden Markov chain that recalls as many steps as the episode had. Its arguments
/// must outlive it.
std::unique_ptr<Model> make_step_model(const Chain& chain, const Vocabulary& vocabulary);

/// In clock/: a timetable that recalls a day moment by moment. The script must have timetables, and
/// outlive the model.
std::unique_ptr<Model> make_clock_model(const Script& script, const query::ZoneRules& zone);

}  // namespace stemdb::engine::episodes
