// The exact best matches of a sequence.
#pragma once

#include <span>
#include <vector>

#include "query/plan/plan.h"
#include "query/sequence/question.h"

namespace stemdb::query {

/// Best first, including those that the cue's offset skips. `steps` are the plans of its steps.
/// Throws invalid_argument or not_found.
std::vector<SequenceMatch> search(const Source& source, const SequenceQuestion& question,
                                  std::span<const Plan> steps, Workspace& space);

}  // namespace stemdb::query
