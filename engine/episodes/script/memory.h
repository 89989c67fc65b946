// Learns a script, turns an episode into mems under it, and mems back into an episode. It knows no
// store.
#pragma once

#include <memory>
#include <vector>

#include "engine/episodes/model/model.h"
#include "engine/episodes/segment/trace.h"
#include "engine/episodes/steps/chain.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

/// Needs at least one trace that is not silent. Learns hours and timetables only if given a clock.
/// Leaves the version to the caller. Throws invalid_argument past the limits on symbols and goal
/// paths.
Script learn_script(const EpisodeLayout& layout, std::vector<Trace> traces,
                    const LearnOptions& options, query::LocalClock* clock);

/// The last part of that. It translates the traces, of which there may be none.
void learn_habits(Script& script, std::vector<Trace>& traces, query::LocalClock* clock);

/// For one thread at a time.
class Memory {
 public:
  Memory(Script script, const query::ZoneRules& zone);
  ~Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  [[nodiscard]] const Script& script() const { return script_; }

  /// Gives habits to a script that has none, for as long as this lives.
  void learn_habits(std::vector<Trace> traces);

  /// Sets the episode's surprise and findings. The script must have habits.
  void judge(Trace trace, storage::Episode& episode);
  /// See GoalStarts.
  std::vector<std::size_t> goal_starts(Trace trace);
  /// Leaves the id, provenance and surprise to the caller. A trace that is not `continuous` holds
  /// only some of what happened, so the timetable cannot speak for it.
  storage::Episode encode(Trace trace, const Recipe& recipe, bool continuous);
  /// As Model::reconstruct(), but assumptions need no value. The episode must fit the script.
  std::vector<BelievedStep> reconstruct(const storage::Episode& episode,
                                        std::vector<Mem> assumptions = {}, bool viterbi = false);

 private:
  Model& model(bool by_clock) { return by_clock ? *clock_ : *steps_; }

  struct Stream;

  Script script_;
  Vocabulary vocabulary_;
  Chain chain_;
  query::LocalClock local_clock_;
  std::unique_ptr<Model> steps_;
  std::unique_ptr<Model> clock_;    // Null without timetables.
  std::unique_ptr<Stream> stream_;  // Null until it is needed.
};

}  // namespace stemdb::engine::episodes
