#include "storage/system/thread_gate.h"

#include "stemdb/error.h"

namespace stemdb::storage {

void ThreadGate::enter(Wait& wait) {
  std::unique_lock lock{mutex_};
  if (inside_ == std::this_thread::get_id()) {
    throw Error(ErrorCode::busy, "this thread already has a writer open on the store");
  }
  while (inside_) {
    lock.unlock();
    wait.check();
    lock.lock();
    left_.wait_for(lock, 10 * Wait::longest_pause, [&] { return !inside_; });
  }
  inside_ = std::this_thread::get_id();
}

void ThreadGate::leave() {
  const std::lock_guard lock{mutex_};
  inside_.reset();
  left_.notify_one();
}

}  // namespace stemdb::storage
