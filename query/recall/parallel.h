// Runs the same work on several threads.
#pragma once

#include <future>
#include <vector>

namespace stemdb::query {

/// Calls `work` on `threads` threads, this one included, and waits for all. Throws if any did.
template <class Work>
void run_on_threads(std::size_t threads, const Work& work) {
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < threads; ++i) {
    others.push_back(std::async(std::launch::async | std::launch::deferred, work));
  }
  work();
  for (auto& other : others) other.get();
}

}  // namespace stemdb::query
