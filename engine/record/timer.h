// Runs tasks again and again, on a few threads that all timers of the process share.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "stemdb/time.h"

namespace stemdb::engine {

class Timer {
 public:
  /// Returns how long after its start it is due again. It must not throw.
  using Task = std::function<Duration()>;

  /// Throws no_space if there is no thread, and none can be started.
  Timer(Duration first_delay, Task task);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  /// Waits for a run that is under way. The last timer also ends the threads.
  ~Timer();

  /// Makes the task due now, or as soon as it has finished running.
  void hurry();

 private:
  class Crew;
  using Instant = std::chrono::steady_clock::time_point;

  Task task_;
  std::shared_ptr<Crew> crew_;
  // The crew's mutex guards these.
  Instant due_;
  bool is_running_ = false;
  bool is_wanted_ = true;
};

}  // namespace stemdb::engine
