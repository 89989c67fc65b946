// Lets the threads of one process write to a store one at a time.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "storage/system/wait.h"

namespace stemdb::storage {

/// Unlike a mutex, it may be left on another thread than entered it.
class ThreadGate {
 public:
  /// Throws busy if this thread is already inside, and whatever `wait` throws.
  void enter(Wait& wait);
  void leave();

 private:
  std::mutex mutex_;
  std::optional<std::thread::id> inside_;
  std::condition_variable left_;
};

}  // namespace stemdb::storage
