// The program's own definitions of these calls take the place of the C library's.
#include "bench/events/slow_disk.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <thread>

namespace stemdb::bench {
namespace {

std::atomic<std::chrono::milliseconds> sync_delay{};

int stalled(long call, int file) {
  std::this_thread::sleep_for(sync_delay.load());
  return static_cast<int>(syscall(call, file));
}

}  // namespace

void stall_syncs(std::chrono::milliseconds delay) { sync_delay = delay; }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {
int fsync(int file) { return stalled(SYS_fsync, file); }
int fdatasync(int file) { return stalled(SYS_fdatasync, file); }
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace stemdb::bench
