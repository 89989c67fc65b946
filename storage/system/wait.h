// Waiting for a lock that another thread or process holds. The kernel's own waits take no timeout,
// so these try again and again.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>

#include "stemdb/time.h"

namespace stemdb::storage {

/// See Options::timeout and Options::on_wait.
struct Patience {
  std::optional<Duration> timeout{};
  std::function<void(Duration waited)> on_wait{};
};

/// One wait, from its construction. Its arguments must outlive it.
class Wait {
 public:
  static constexpr Duration longest_pause = std::chrono::milliseconds{1};

  Wait(const Patience& patience, const std::filesystem::path& path)
      : patience_(patience), path_(path) {}

  /// Throws busy once the time is up, and whatever `on_wait` throws.
  void check();
  /// Calls `attempt` until it returns true.
  void until(const std::function<bool()>& attempt);

 private:
  const Patience& patience_;
  const std::filesystem::path& path_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Duration reported_{};
};

}  // namespace stemdb::storage
