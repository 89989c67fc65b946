// Keeps LMDB open between writes, for the few stores that were written last.
//
// Only writing needs LMDB, and each of its environments takes 3 MB of heap, three descriptors and a
// map of its own. So a program with hundreds of stores opens one again when it must.
#pragma once

#include <memory>

#include "storage/lmdb/handles.h"

namespace stemdb::storage::lmdb {

/// It may close the one that has been idle longest.
void set_aside(const File& store, std::unique_ptr<Env> env);
/// Null if it has been closed.
std::unique_ptr<Env> take_back(const File& store);

}  // namespace stemdb::storage::lmdb
