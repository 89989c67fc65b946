// Fits the hidden automaton of one goal path to its segments, by Baum-Welch.
#pragma once

#include <cstdint>
#include <vector>

#include "storage/derived/episode_records.h"

namespace stemdb::engine::episodes {

/// One run of a goal from entry to finish, as indexes into its routine's symbols. Never empty.
using Segment = std::vector<std::uint16_t>;

/// Chooses the number of states, up to `max_states`, by the likelihood of held-out segments.
storage::Automaton fit_automaton(const std::vector<Segment>& segments, std::size_t symbols,
                                 std::size_t max_states, std::uint64_t seed);

}  // namespace stemdb::engine::episodes
