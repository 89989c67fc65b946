// Turns the fault of a mapped file that cannot be read, because the disk fails or the file was cut
// while open, into a message and exit status 1. Ending there is as safe for the store as any other
// sudden end. Any other fault is a bug, and is left to show as one.
#pragma once

namespace stemdb::tools {

/// For the whole process. Call it once, first.
void guard_against_crashes();

}  // namespace stemdb::tools
