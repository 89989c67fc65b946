// A forked process that runs part of a test.
#pragma once

#include <sys/types.h>

#include <functional>

namespace stemdb::testing {

/// Destruction kills it, if it still runs.
class Child {
 public:
  /// In the child, passes a byte to the parent.
  using Tell = std::function<void()>;

  /// The child exits with 0 if `body` returns true, and otherwise with 1.
  explicit Child(const std::function<bool(const Tell&)>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Waits for the next Tell. False if the child ends first.
  [[nodiscard]] bool hear() const;
  /// The exit status, or 128 and the signal's number.
  int wait();
  /// With SIGKILL. Returns as wait() does.
  int kill();

 private:
  pid_t id_;
  int pipe_;
};

inline constexpr int killed = 128 + 9;

}  // namespace stemdb::testing
