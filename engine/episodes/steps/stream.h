// A script whose episodes are top goals, run over a stream in which one follows another.
#pragma once

#include <vector>

#include "engine/episodes/steps/chain.h"

namespace stemdb::engine::episodes {

/// The script with its sequels among its successors. Any other script stays as it is.
Script as_stream(Script script);

/// The steps, after the first, at which the likeliest course through a translated trace starts a
/// new top goal. The chain is of a stream.
std::vector<std::size_t> infer_goal_starts(const Chain& chain, const Trace& trace);

}  // namespace stemdb::engine::episodes
