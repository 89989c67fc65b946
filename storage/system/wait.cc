#include "storage/system/wait.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "stemdb/error.h"

namespace stemdb::storage {

void Wait::check() {
  const auto waited = std::chrono::floor<Duration>(std::chrono::steady_clock::now() - start_);
  if (patience_.timeout && waited >= *patience_.timeout) {
    throw Error(
        ErrorCode::busy,
        fmt::format("another writer has '{}', and did not finish within {:g} s", path_.string(),
                    std::chrono::duration<double>{*patience_.timeout}.count()));
  }
  if (!patience_.on_wait || waited - reported_ < std::chrono::milliseconds{100}) return;
  reported_ = waited;
  patience_.on_wait(waited);
}

void Wait::until(const std::function<bool()>& attempt) {
  for (Duration pause{50}; !attempt(); pause = std::min(2 * pause, longest_pause)) {
    check();
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace stemdb::storage
