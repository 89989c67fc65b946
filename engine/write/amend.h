// Corrects an event where it lies, if nothing that was derived from it can tell.
#pragma once

#include "engine/write/draft.h"

namespace stemdb::engine {

/// `stored` is the event's row, and `fresh` has the times and channels of its replacement. False,
/// with nothing changed, if they differ in their times, in labels, or in a channel that a field or
/// an automatic scale depends on.
bool amend(Draft& draft, const storage::Rows& stored, const storage::Rows& fresh);

}  // namespace stemdb::engine
