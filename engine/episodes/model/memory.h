// Turns an episode into mems under one script, and mems back into an episode. It knows no store.
#pragma once

#include <span>
#include <vector>

#include "engine/episodes/steps/chain.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

struct Belief {
  LabelCode code = no_label;
  double probability = 0;
  Recalled::Source source = Recalled::Source::inferred;
};

/// See RecalledStep, of which this is the form without labels.
struct BelievedStep {
  Time from{};
  Time to{};
  bool timed = false;
  std::vector<Belief> variables{};
};

/// A cue that counts as a mem.
struct Supposition {
  std::size_t variable = 0;
  LabelCode code = no_label;
  Interval during{};
};

/// For one thread at a time.
class Memory {
 public:
  Memory(Script script, const query::ZoneRules& zone);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  [[nodiscard]] const Script& script() const { return script_; }
  [[nodiscard]] const Chain& chain() const { return chain_; }
  [[nodiscard]] const Vocabulary& vocabulary() const { return vocabulary_; }

  /// Leaves the id and provenance to the caller. A trace that is not `continuous` holds only some
  /// of what happened, so the timetable cannot speak for it.
  storage::Episode encode(Trace trace, const Recipe& recipe, bool continuous = true);

  /// Throws invalid_argument for a supposition that lies outside the episode or denies a mem.
  std::vector<BelievedStep> recall(const storage::Episode& episode,
                                   std::span<const Supposition> suppositions = {},
                                   bool likeliest_course = false);

 private:
  std::vector<std::uint32_t> guess_routines(const Trace& trace, bool timetabled);
  void guess_goals(Trace& trace, bool timetabled);

  Script script_;
  Chain chain_;
  Vocabulary vocabulary_;
  query::LocalClock clock_;
};

/// The share of the trace's time, or of its steps if it takes none, in which `recalled` has every
/// variable right. Goals count only if the trace has some.
double agreement(const std::vector<BelievedStep>& recalled, const Trace& truth);

}  // namespace stemdb::engine::episodes
