// Makes a reconstruction's probabilities as sure as it is right.
//
// Mems are chosen to put right what the script has wrong, so what is left to inference is right
// more often than the script believes. Consolidation sees by how much, and the episode keeps that.
#pragma once

#include <vector>

#include "engine/episodes/model/model.h"

namespace stemdb::engine::episodes {

/// The middles of the equal parts of an episode for which it keeps how far its guessed goals can be
/// trusted.
std::vector<Time> trust_times(Interval span);

/// For each variable, what is best added to the log odds of its inferred values. A recollection
/// `by_clock` is held against the truth moment by moment, and any other step by step.
std::vector<float> fit_boldness(const std::vector<BelievedStep>& recalled, const Trace& truth,
                                bool by_clock);

void apply_boldness(const storage::Episode& episode, std::vector<BelievedStep>& recalled);
/// Multiplies the probabilities of goals by that of the guess which they recall.
void apply_trust(const storage::Episode& episode, std::vector<BelievedStep>& recalled);

}  // namespace stemdb::engine::episodes
