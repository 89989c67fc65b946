// Learns a script, turns an episode into mems under it, and mems back into an episode. It knows no
// store.
#pragma once

#include <memory>
#include <vector>

#include "engine/episodes/model/model.h"
#include "engine/episodes/segment/trace.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

/// Needs at least one trace. Learns hours and timetables only if given a clock. Leaves the version
/// and layout to the caller. Throws invalid_argument past the limits on symbols and goal paths.
Script learn_script(std::vector<Trace> traces, const LearnOptions& options,
                    query::LocalClock* clock);

/// For one thread at a time.
class Memory {
 public:
  Memory(Script script, const query::ZoneRules& zone);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  [[nodiscard]] const Script& script() const { return script_; }

  /// Leaves the id and provenance to the caller. A trace that is not `continuous` holds only some
  /// of what happened, so the timetable cannot speak for it.
  storage::Episode encode(Trace trace, const Recipe& recipe, bool continuous);
  /// As Model::reconstruct(), but assumptions need no value. The episode must fit the script.
  std::vector<BelievedStep> reconstruct(const storage::Episode& episode,
                                        std::vector<Mem> assumptions = {}, bool viterbi = false);

 private:
  Model& model(bool by_clock) { return by_clock ? *clock_ : *steps_; }

  Script script_;
  Vocabulary vocabulary_;
  std::unique_ptr<Model> steps_;
  std::unique_ptr<Model> clock_;  // Null without timetables.
};

}  // namespace stemdb::engine::episodes
