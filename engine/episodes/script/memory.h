// Turns an episode into mems under one script, and mems back into an episode. It knows no store.
#pragma once

#include <memory>

#include "engine/episodes/model/model.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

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
