// Turns a span of one actor's history into the steps of a sequence. docs/score.md says how.
#pragma once

#include "query/sequence/question.h"
#include "query/source/source.h"
#include "stemdb/sequence.h"

namespace stemdb::engine {

/// For a sequence with a `like_span`: gives the question its steps and its example, and the period
/// or slot that the sequence leaves open. The steps lack the channels that the question's cue has
/// terms for. Throws invalid_argument or not_found.
void take_example(const query::Source& source, const Sequence& sequence,
                  query::SequenceQuestion& question);

}  // namespace stemdb::engine
