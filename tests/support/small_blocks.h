// Full blocks would need millions of events to reach the second level of branches.
#pragma once

#include "stemdb/store.h"

namespace stemdb::testing {

/// Rewrites the store's events as one run.
void rebuild_with_small_blocks(Store& store, std::size_t block_rows, std::size_t fanout);

}  // namespace stemdb::testing
