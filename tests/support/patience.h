// Waiting for another thread or process.
#pragma once

#include <chrono>
#include <thread>

namespace stemdb::testing {

/// False if `holds` is still false after far longer than any machine needs.
bool eventually(const auto& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{2};
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
  return true;
}

}  // namespace stemdb::testing
