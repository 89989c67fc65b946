// Lets a command that would run for ever end in good order.
#pragma once

#include <chrono>
#include <optional>

namespace stemdb::tools {

/// From its construction on, SIGINT, SIGTERM and SIGHUP are only noted, unless they were being
/// ignored. Another that comes three seconds after the first ends the process.
class StopRequest {
 public:
  struct Stopped {};

  StopRequest();

  /// Throws Stopped a moment after such a signal, so that what is already in a pipe gets read.
  void heed();

 private:
  std::optional<std::chrono::steady_clock::time_point> noticed_;
};

}  // namespace stemdb::tools
