// Makes this program's disk stall, for stemdb and its peers alike.
#pragma once

#include <chrono>

namespace stemdb::bench {

/// From now on, each fsync and fdatasync takes so much longer.
void stall_syncs(std::chrono::milliseconds delay);

}  // namespace stemdb::bench
