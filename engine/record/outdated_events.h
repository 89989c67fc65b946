// Events that a recorder took before the store was altered, and commits after.
#pragma once

#include "engine/store/transaction.h"

namespace stemdb::engine {

/// Appends events that suit `known`, with their values renamed, dropped and converted as the stored
/// ones were. Nobody is there to ask about a value that does not convert, so it goes into a channel
/// of its old kind, NAME_unconverted.
void append_outdated(Transaction& write, const storage::Catalog& known, const Event& event);
void append_outdated(Transaction& write, const storage::Catalog& known, const Batch& batch);

}  // namespace stemdb::engine
