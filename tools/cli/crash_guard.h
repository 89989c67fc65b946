// Turns a fault into a message and exit status 1.
//
// Records have checksums, but LMDB follows its own pages on trust, so a damaged page can make it
// fault, as can a failing disk or a file that shrinks while it is mapped. Ending there is as safe
// for the store as any other sudden end.
#pragma once

namespace stemdb::tools {

/// For the whole process. Call it once, first.
void guard_against_crashes();

}  // namespace stemdb::tools
